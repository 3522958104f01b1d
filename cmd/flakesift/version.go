package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker, in a release's binaries.
var release string

// getVersion returns the release, or else the version that the go command recorded.
func getVersion() string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(release, built, "(devel)")
}
