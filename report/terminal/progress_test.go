package terminal

import (
	"strings"
	"testing"
	"time"
)

func TestProgress_ShowsNothingBeforeTheFirstTick(t *testing.T) {
	var quick, slow strings.Builder
	startProgress(&quick, nil).Done()
	ticks := make(chan time.Time)
	p := startProgress(&slow, ticks)
	p.Add(2, 3_000_000)
	ticks <- time.Time{}
	p.Done()
	p.Done()
	if expected := eraseLine + "Read 2 files, 3.0 MB\r" + eraseLine; slow.String() != expected || quick.Len() > 0 {
		t.Errorf("got %q and %q, expected %q and nothing", &slow, &quick, expected)
	}
}
