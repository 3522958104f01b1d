package fit

import (
	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// Prediction is the verdict that a labelled failure got at the time.
type Prediction struct {
	Label, Verdict ci.Verdict
	// IncidentSize is the number of labelled failures in its incident.
	IncidentSize int
}

// Predict replays the labelled failures of period through the whole decision, with d.Index.Parameters.
func (d Dataset) Predict(period ci.Window, set *rules.Set) []Prediction {
	var predictions []Prediction
	replayer := analyze.Replayer{Index: d.Index, Rules: set}
	for _, run := range d.listLabelledRuns(period) {
		replayed := replayer.Replay(run.Run)
		for _, f := range run.failures {
			predictions = append(predictions, Prediction{f.label, replayed[f.index].Verdict, f.incidentSize})
		}
	}
	return predictions
}

// Share is how many of the failures with one label got one verdict.
type Share struct {
	Count, Total int
	// ByIncident is the proportion when each incident weighs 1, and IncidentCount their number.
	ByIncident, IncidentCount float64
}

// Proportion returns Count/Total, or 0 if Total is 0.
func (s Share) Proportion() float64 { return float64(s.Count) / float64(max(s.Total, 1)) }

// ComputeShare returns the share of the predictions with label that have verdict.
func ComputeShare(predictions []Prediction, label, verdict ci.Verdict) Share {
	var share Share
	for _, p := range predictions {
		if p.Label != label {
			continue
		}
		weight := 1 / float64(p.IncidentSize)
		if share.Total, share.IncidentCount = share.Total+1, share.IncidentCount+weight; p.Verdict == verdict {
			share.Count, share.ByIncident = share.Count+1, share.ByIncident+weight
		}
	}
	if share.Total > 0 {
		share.ByIncident /= share.IncidentCount
	}
	return share
}
