// Package history indexes stored jobs and estimates, from a failure's earlier
// occurrences, the probabilities that it is a flake, a regression or an
// inherited break. It does no I/O and reads no clock.
package history
