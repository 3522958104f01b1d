package tracking

import (
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	markerStart = "<!-- flakesift:issue "
	markerEnd   = " -->"
)

// marker is the hidden comment at the start of an issue. The issues are the only
// state, so losing the history loses none of it.
type marker struct {
	// repo is the repository reported on, which need not be the one that holds the issue.
	repo string
	// fingerprints are those of a cause. The tracking issue has none.
	fingerprints []string
	// opened is the end of the period whose report opened or reopened the issue,
	// and lastSeen the cause's latest failure while it was open.
	opened, lastSeen time.Time
}

func (m marker) String() string {
	values := url.Values{"repo": {m.repo}, "cause": m.fingerprints}
	if len(m.fingerprints) > 0 {
		values.Set("opened", strconv.FormatInt(m.opened.Unix(), 10))
		values.Set("seen", strconv.FormatInt(m.lastSeen.Unix(), 10))
	}
	return markerStart + values.Encode() + markerEnd
}

// parseMarker reads only the start of a body, where quoted output cannot occur.
func parseMarker(body string) (marker, bool) {
	rest, hasStart := strings.CutPrefix(body, markerStart)
	query, _, hasEnd := strings.Cut(rest, markerEnd)
	values, err := url.ParseQuery(query)
	if !hasStart || !hasEnd || err != nil {
		return marker{}, false
	}
	parseTime := func(key string) time.Time {
		seconds, _ := strconv.ParseInt(values.Get(key), 10, 64) // an invalid time is the epoch
		return time.Unix(seconds, 0)
	}
	return marker{repo: values.Get("repo"), fingerprints: values["cause"], opened: parseTime("opened"), lastSeen: parseTime("seen")}, true
}
