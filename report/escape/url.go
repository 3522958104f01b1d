package escape

import (
	"fmt"
	"net/url"
	"strings"
)

// maxURLLength is the longest address that browsers and servers agree to handle.
const maxURLLength = 2000

// URL returns an http or https address in a form that Markdown and HTML cannot
// misread, or "" for any other.
func URL(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || len(address) > maxURLLength {
		return ""
	}
	var out strings.Builder
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"'`()<>[]\\|", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
