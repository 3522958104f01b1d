// Package conformance holds no code. Its tests read the output of every
// supported runner, through the readers, the merge and the whole pipeline.
package conformance
