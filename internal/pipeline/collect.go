package pipeline

import (
	"context"

	"github.com/flakesift/flakesift/internal/cienv"
	"github.com/flakesift/flakesift/internal/collect"
)

// CollectOptions configures Collect. Collect fills in the streams, the clock
// and the job's facts.
type CollectOptions = collect.Options

// Collect records a cluster while o.Command runs, or takes one snapshot if there
// is no command. It logs what could not be recorded as warnings.
func (p *Pipeline) Collect(ctx context.Context, o CollectOptions) (collect.Result, error) {
	job, err := cienv.ReadJob(p.Getenv)
	if err != nil {
		p.Log.Warnf("the job's facts are incomplete: %v", err)
	}
	o.Job, o.Now = o.Job.WithDefaults(job), p.Now
	o.Stdin, o.Stdout, o.Stderr = p.Stdin, p.Stdout, p.Stderr
	result, err := collect.Run(ctx, o)
	for _, problem := range result.Problems {
		p.Log.Warnf("%s: %s", problem.File, problem.Message)
	}
	return result, err
}
