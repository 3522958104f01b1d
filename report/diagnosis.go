package report

import (
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// describeChain returns the path from the object that a failure names to the one that is stuck, with its status.
func describeChain(diagnosis *ci.Diagnosis) Text {
	if diagnosis == nil || len(diagnosis.Chain) == 0 {
		return nil
	}
	var objects []string
	for _, link := range diagnosis.Chain {
		objects = append(objects, link.Kind+" "+link.Name)
	}
	last := diagnosis.Chain[len(diagnosis.Chain)-1]
	text := Text{Plain(shortenError(strings.Join(objects, " > "), maxSentenceLength) + ": "), Code(shortenError(last.Status, maxHeadlineLength))}
	return appendLocation(text, last.Location)
}

// describeOutage returns when the component that the stuck object waited for was down.
func describeOutage(diagnosis *ci.Diagnosis) Text {
	if diagnosis == nil || diagnosis.Outage == nil {
		return nil
	}
	outage, end := diagnosis.Outage, "and was not seen again"
	if !outage.End.IsZero() {
		end = "until " + outage.End.UTC().Format(time.TimeOnly)
	}
	text := Text{Plainf("%s was down from %s %s", shortenName(outage.Component), outage.Start.UTC().Format(time.TimeOnly), end)}
	return appendLocation(text, outage.Location)
}

func appendLocation(text Text, at ci.Location) Text {
	if at.File == "" {
		return text
	}
	return append(text, Plain(" ("), Location(at), Plain(")"))
}
