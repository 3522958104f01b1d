package httpclient

import "strings"

// SanitizeURL returns a URL without its credentials, query and fragment, any of
// which may be a secret. It also takes one that does not parse.
func SanitizeURL(ref string) string {
	if end := strings.IndexAny(ref, "?#"); end >= 0 {
		ref = ref[:end]
	}
	scheme, rest, ok := strings.Cut(ref, "://")
	if !ok {
		return ref
	}
	authority, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
}
