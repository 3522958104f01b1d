package store

import (
	"database/sql"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// nameBlockSize is the number of consecutive test IDs in one row. It is part of the stored format.
	nameBlockSize = 1024
	hashSize      = 4
)

// nameBlock is one row of flakesift_test_names. Storing names in blocks keeps a
// suite that generates new names in every run from costing an index entry per name.
//
// The body is a zstd frame of the block's index, and then each name as
// "class NUL name NUL", or as one byte 0xFF for an unused ID. The hashes column has
// each name's hash, then a CRC-32 of those, so that a search decodes few bodies.
type nameBlock struct {
	index int64
	// names has the name of each ID from index*nameBlockSize on.
	names []optionalName
	// plain is a buffer for the decompressed body.
	plain []byte
}

type optionalName struct {
	ci.TestID
	isUsed bool
}

// unusedName is not valid UTF-8, so no class starts with it.
const unusedName = 0xFF

// hashName is part of the stored format.
func hashName(buffer *[]byte, test ci.TestID) uint32 {
	*buffer = append(append(append((*buffer)[:0], test.Class...), 0), test.Name...)
	return crc32.ChecksumIEEE(*buffer)
}

func (b *nameBlock) getID(offset int) int64 { return b.index*nameBlockSize + int64(offset) }

// set stores a name, which must be sanitized, under an ID of this block.
func (b *nameBlock) set(id int64, test ci.TestID) {
	offset := int(id % nameBlockSize)
	for len(b.names) <= offset {
		b.names = append(b.names, optionalName{})
	}
	b.names[offset] = optionalName{test, true}
}

// save writes the block, or deletes its row if no ID is in use.
func (b *nameBlock) save(tx transaction) error {
	for len(b.names) > 0 && !b.names[len(b.names)-1].isUsed {
		b.names = b.names[:len(b.names)-1]
	}
	if _, err := tx.exec(`DELETE FROM flakesift_test_names WHERE block = $1`, b.index); err != nil || len(b.names) == 0 {
		return err
	}
	plain, hashes := binary.AppendVarint(b.plain[:0], b.index), make([]byte, 0, hashSize*len(b.names)+crc32.Size)
	var buffer []byte
	for _, name := range b.names {
		hashes = binary.LittleEndian.AppendUint32(hashes, hashName(&buffer, name.TestID))
		if name.isUsed {
			plain = append(append(plain, buffer...), 0)
		} else {
			plain = append(plain, unusedName)
		}
	}
	b.plain = plain
	body, err := compress(plain)
	if err != nil {
		return err
	}
	hashes = binary.LittleEndian.AppendUint32(hashes, crc32.ChecksumIEEE(hashes))
	_, err = tx.exec(`INSERT INTO flakesift_test_names (block, hashes, body) VALUES ($1, $2, $3)`, b.index, hashes, body)
	return err
}

// load replaces the block with the row at index, or empties it if there is no such row. Its names share one string.
func (b *nameBlock) load(tx transaction, index int64) error {
	b.index, b.names = index, b.names[:0]
	return tx.forEachRow(func(rows *sql.Rows) error {
		var body sql.RawBytes
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return b.decode(body)
	}, `SELECT body FROM flakesift_test_names WHERE block = $1`, index)
}

func (b *nameBlock) decode(body []byte) (err error) {
	if b.plain, err = decompress(body, b.plain); err != nil {
		return err
	}
	storedIndex, size := binary.Varint(b.plain)
	if size <= 0 || storedIndex != b.index {
		return newCorruptionError("block %d of test names has the content of block %d", b.index, storedIndex)
	}
	for rest := string(b.plain[size:]); rest != ""; {
		name := optionalName{isUsed: rest[0] != unusedName}
		if name.isUsed {
			name.Class, rest, _ = strings.Cut(rest, "\x00")
			name.Name, rest, _ = strings.Cut(rest, "\x00")
		} else {
			rest = rest[1:]
		}
		b.names = append(b.names, name)
	}
	return nil
}

// findNameBlocks returns, in order, the indexes of the blocks that may hold one of the tests.
func findNameBlocks(tx transaction, tests []ci.TestID) (indexes []int64, err error) {
	const filterBits = 1 << 22
	hashes := make([]uint32, len(tests))
	var filter idSet // avoids most binary searches
	var buffer []byte
	for i, test := range tests {
		hashes[i] = hashName(&buffer, test)
		filter.add(int64(hashes[i] % filterBits))
	}
	slices.Sort(hashes)
	err = tx.forEachRow(func(rows *sql.Rows) error {
		var index int64
		var stored sql.RawBytes
		if err := rows.Scan(&index, &stored); err != nil {
			return err
		}
		end := len(stored) - crc32.Size
		if end < 0 || crc32.ChecksumIEEE(stored[:end]) != binary.LittleEndian.Uint32(stored[end:]) {
			return newCorruptionError("block %d of test names does not match its checksum", index)
		}
		for offset := 0; offset < end; offset += hashSize {
			hash := binary.LittleEndian.Uint32(stored[offset:])
			if !filter.contains(int64(hash % filterBits)) {
				continue
			}
			if _, found := slices.BinarySearch(hashes, hash); found {
				indexes = append(indexes, index)
				break
			}
		}
		return nil
	}, `SELECT block, hashes FROM flakesift_test_names ORDER BY block`)
	return indexes, err
}

func listNameBlocks(tx transaction) ([]int64, error) {
	return queryColumn[int64](tx, `SELECT block FROM flakesift_test_names ORDER BY block`)
}
