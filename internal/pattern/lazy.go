// Package pattern makes regular expressions cheap: it compiles them only when
// they are used, and finds the few lines of a large buffer that they can match.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that compiles expr on its first call. Package-level
// expressions use it so that they cost nothing at start-up.
func Lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
