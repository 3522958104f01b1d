package actions

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/pattern"
)

const (
	// maxSniffedEntries bounds the range requests spent on one artifact.
	maxSniffedEntries = 8
	// sniffBytes holds the first tar header of an entry, even if it is compressed.
	sniffBytes = 4 << 10
)

var (
	resultsName  = pattern.Lazy(`(?i)result|junit|report`)
	evidenceName = pattern.Lazy(`(?i)(?:\b|_)logs?(?:\b|_)|gather|diagnos|dump|events`)
	buildName    = pattern.Lazy(`(?i)(?:\b|_)(?:images?|img|docker|oci|binary|binaries|bin|dist|build|wheels?|packages?|release|cache)(?:\b|_)|\.(?:whl|rpm|deb|apk|jar|iso|qcow2|exe|msi|dmg)$`)
	// binaryStart matches an ELF executable, or the first tar entry that "docker save" or an OCI exporter writes.
	binaryStart = pattern.Lazy(`^(?:\x7fELF|(?:\./)?(?:blobs/|oci-layout\x00|(?:sha256:)?[0-9a-f]{64}(?:/|\.json|\.tar|\x00)))`)
	runSpecific = pattern.Lazy(`[0-9a-f]{7,}`)
)

// isOpaqueName reports whether name suggests neither test results nor evidence.
func isOpaqueName(name string) bool {
	return !resultsName().MatchString(name) && !evidenceName().MatchString(name)
}

// isBuildOutput reports whether name and size suggest an image or a binary. A small
// artifact never does: it is cheap to read, and "e2e-image" may hold test results.
func (r *repo) isBuildOutput(name string, size int64) bool {
	_, isKnownBinary := r.binaryArtifacts.load(runSpecific().ReplaceAllString(name, ""))
	return size > fetch.SmallArtifactBytes && isOpaqueName(name) && (isKnownBinary || buildName().MatchString(name))
}

// getSkipReason returns why an artifact is not downloaded, or nil if it is. One that
// exceeds the size limit is Lost, unless its name says that it holds no results.
func (r *repo) getSkipReason(name string, size int64, isBuildOutput bool) *ci.Problem {
	builtinReason := ""
	// docker/build-push-action uploads a .dockerbuild record for every build.
	if isBuildOutput || strings.HasSuffix(name, ".dockerbuild") {
		builtinReason = "named like an image or a build"
	}
	reason := r.Config.Skip(name, size, builtinReason)
	if reason == "" {
		return nil
	}
	isOnlyTooLarge := r.Config.Skip(name, 0, builtinReason) == ""
	isEvidence := evidenceName().MatchString(name) && !resultsName().MatchString(name)
	return &ci.Problem{File: getArtifactFileName(name), Message: reason, Lost: isOnlyTooLarge && !isEvidence}
}

// checkArtifact is getSkipReason for an artifact of owner. The name alone does not
// exclude a failed job's artifact: its zip directory must list no result file.
func (r *repo) checkArtifact(ctx context.Context, a *artifact, isOwnerFailed bool) *ci.Problem {
	name, size := a.GetName(), a.GetSizeInBytes()
	isBuildOutput := r.isBuildOutput(name, size)
	if isBuildOutput && isOwnerFailed && !a.GetExpired() && r.Config.Skip(name, size, "") == "" {
		entries, err := r.listZipEntries(ctx, a)
		isBuildOutput = err == nil && !slices.ContainsFunc(entries, func(entry *zip.File) bool { return fetch.MayHoldResults(entry.Name) })
	}
	return r.getSkipReason(name, size, isBuildOutput)
}

// listZipEntries reads an artifact's zip directory without downloading its content.
func (r *repo) listZipEntries(ctx context.Context, a *artifact) ([]*zip.File, error) {
	reader, err := r.client.NewRangeReader(ctx, r.buildPath("actions/artifacts/%d/zip", a.GetID()))
	if err != nil {
		return nil, err
	}
	directory, err := zip.NewReader(reader, a.GetSizeInBytes())
	if err != nil {
		return nil, err
	}
	return directory.File, nil
}

// holdsOnlyBinaries reports whether every entry of a large artifact is a container
// image or an executable. The same artifact of other runs is then skipped by name.
func (r *repo) holdsOnlyBinaries(ctx context.Context, a *artifact) bool {
	if a.GetSizeInBytes() <= fetch.SmallArtifactBytes || !isOpaqueName(a.GetName()) || r.Config.Includes(a.GetName()) {
		return false
	}
	entries, err := r.listZipEntries(ctx, a)
	if err != nil || len(entries) > maxSniffedEntries || slices.ContainsFunc(entries, func(entry *zip.File) bool { return !isBinaryEntry(entry) }) {
		return false
	}
	r.binaryArtifacts.put(runSpecific().ReplaceAllString(a.GetName(), ""), true)
	return true
}

func isBinaryEntry(entry *zip.File) bool {
	reader, err := entry.Open()
	if err != nil {
		return false
	}
	defer reader.Close()
	start, _ := io.ReadAll(io.LimitReader(reader, sniffBytes))
	if decompressed, err := gzip.NewReader(bytes.NewReader(start)); err == nil {
		start, _ = io.ReadAll(io.LimitReader(decompressed, sniffBytes)) // the input is truncated
	}
	return entry.FileInfo().IsDir() || binaryStart().MatchString(string(start))
}
