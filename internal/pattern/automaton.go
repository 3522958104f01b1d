package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// An automaton may have statesPerInstruction states for each instruction, within
// these bounds. A signature needs a few dozen, and a list of words one for each letter.
const minStateLimit, maxStateLimit, statesPerInstruction = 512, 4096, 4

// initialStateCount is the number of rows that a table starts with.
const initialStateCount = 32

// automaton tests whether a text matches in one table look-up for each byte,
// several times faster than package regexp. It builds its states as texts reach
// them, and is safe for concurrent use.
type automaton struct {
	prog *syntax.Prog
	alphabet
	// table is replaced when it grows. An older table has no row that it lacks room for.
	table atomic.Pointer[[]atomic.Uint32]
	// starts is the first state after each class of character: see getClass.
	starts [4]row

	mu     sync.Mutex
	states []state
	rows   map[string]row
	// These are the buffers of findSuccessor and getRow.
	pending, threads []uint32
	seen             []bool
	key              []byte
}

// row names a state by the offset of its successors in the table.
type row = uint32

// The table's first row is unused, so these name no state.
const (
	notBuilt row = iota
	matched
	overflow
)

// state is the instructions that can consume the next character.
type state struct {
	threads []uint32
	// after represents the class of the previous character, on which ^, $ and \b depend.
	after rune
}

const noCharacter = -1

var classRunes = [...]rune{noCharacter, '\n', 'a', ' '}

func getClass(r rune) int {
	switch {
	case r == noCharacter:
		return 0
	case r == '\n':
		return 1
	case syntax.IsWordChar(r):
		return 2
	}
	return 3
}

func newAutomaton(prog *syntax.Prog) *automaton {
	a := &automaton{prog: prog, alphabet: newAlphabet(prog), states: make([]state, 1), rows: map[string]row{}, seen: make([]bool, len(prog.Inst))}
	a.table.Store(new(make([]atomic.Uint32, initialStateCount*a.width)))
	for i, after := range classRunes {
		a.starts[i] = a.getRow(nil, after)
	}
	return a
}

// run searches for a match that starts at or after offset from. With stopWhenIdle
// it returns as soon as no partial match is in progress. The result is matched,
// overflow or another state, and end is the offset of the first unread byte.
func (a *automaton) run(text string, from int, stopWhenIdle bool) (result row, end int) {
	s, lastStopState := a.starts[0], overflow
	if from > 0 {
		s = a.starts[getClass(rune(text[from-1]))]
	}
	if stopWhenIdle {
		// The start states are the idle ones, and have the first rows.
		lastStopState = a.starts[len(a.starts)-1]
	}
	for end = from; end < len(text); {
		table := *a.table.Load()
		for ; end < len(text) && text[end] < utf8.RuneSelf; end++ {
			next := table[s+row(a.column[text[end]])].Load()
			if next <= lastStopState {
				break
			}
			s = next
		}
		if end == len(text) {
			break
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if s, end = a.step(s, r), end+size; s <= overflow || s <= lastStopState && end < len(text) {
			return s, end
		}
	}
	return a.step(s, noCharacter), len(text)
}

// step returns the state after a character, and builds it if it is new.
func (a *automaton) step(s row, r rune) row {
	column, hasColumn := a.getColumn(r)
	if next := (*a.table.Load())[s+column].Load(); hasColumn && next != notBuilt {
		return next
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if hasColumn && r >= utf8.RuneSelf {
		r = otherRune
	}
	next := a.findSuccessor(a.states[s/a.width], r)
	if hasColumn {
		(*a.table.Load())[s+column].Store(next)
	}
	return next
}

func (a *automaton) findSuccessor(from state, r rune) row {
	context := syntax.EmptyOpContext(from.after, r)
	clear(a.seen)
	// A match may start anywhere, so the first instruction is always pending.
	a.pending, a.threads = append(append(a.pending[:0], from.threads...), uint32(a.prog.Start)), a.threads[:0]
	for len(a.pending) > 0 {
		pc := a.pending[len(a.pending)-1]
		if a.pending = a.pending[:len(a.pending)-1]; a.seen[pc] {
			continue
		}
		a.seen[pc] = true
		switch inst := &a.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			a.pending = append(a.pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			a.pending = append(a.pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				a.pending = append(a.pending, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if a.consumes(pc, inst, r) {
				a.threads = append(a.threads, inst.Out)
			}
		}
	}
	slices.Sort(a.threads)
	return a.getRow(slices.Compact(a.threads), classRunes[getClass(r)])
}

func (a *automaton) getRow(threads []uint32, after rune) row {
	a.key = append(a.key[:0], byte(after))
	for _, pc := range threads {
		a.key = binary.LittleEndian.AppendUint32(a.key, pc)
	}
	if at, known := a.rows[string(a.key)]; known {
		return at
	}
	if len(a.states) == min(max(statesPerInstruction*len(a.prog.Inst), minStateLimit), maxStateLimit) {
		return overflow
	}
	at := row(len(a.states)) * a.width
	if table := *a.table.Load(); int(at) == len(table) {
		grown := make([]atomic.Uint32, 2*len(table))
		for i := range table {
			if next := table[i].Load(); next != notBuilt {
				grown[i].Store(next)
			}
		}
		a.table.Store(&grown)
	}
	a.states, a.rows[string(a.key)] = append(a.states, state{slices.Clone(threads), after}), at
	return at
}
