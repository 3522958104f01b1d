package setup

import (
	"fmt"
	"slices"

	"github.com/flakesift/flakesift/internal/pattern"
)

// externalSource matches a registry's repository or a bucket, and a path or tag. It admits
// no white space or braces, because a source is written into a workflow file.
var externalSource = pattern.Lazy(`^(?:oci://([\w.:-]+(?:/[\w.-]+)+)(?::[\w.-]+)?|((?:gs|s3)://[\w.-]+)(?:/[\w./-]*)?)$`)

// addSource adds a Tekton pipeline or a Prow job to the nightly workflow, and allows its host.
func (in *Inspection) addSource(source string) error {
	groups := externalSource().FindStringSubmatch(source)
	if groups == nil {
		return fmt.Errorf("source %q is invalid: expected oci://REGISTRY/REPOSITORY:PIPELINE, gs://BUCKET/PATH or s3://BUCKET/PATH", source)
	}
	in.HasExternalCI = true
	in.Hosts = append(in.Hosts, groups[1]+groups[2])
	if !slices.Contains(in.Sources, source) {
		in.Sources = append(in.Sources, source)
	}
	return nil
}
