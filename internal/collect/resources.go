package collect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

// resource is a resource type to record. An empty Version is found by discovery.
type resource = schema.GroupVersionResource

// parseResources returns the default resources, followed by the requested ones.
func parseResources(names []string) ([]resource, error) {
	var resources []resource
	for _, group := range []struct {
		name    string
		plurals []string
	}{
		{"", []string{"events", "pods", "nodes", "services", "persistentvolumeclaims"}},
		{"apps", []string{"deployments", "replicasets", "statefulsets", "daemonsets"}},
		{"batch", []string{"jobs", "cronjobs"}},
	} {
		for _, plural := range group.plurals {
			resources = append(resources, resource{Group: group.name, Version: "v1", Resource: plural})
		}
	}
	for _, name := range names {
		requested := schema.ParseGroupResource(strings.ToLower(name))
		switch {
		case len(validation.IsDNS1123Subdomain(requested.String())) > 0:
			return nil, fmt.Errorf("--resource is %q, expected PLURAL.GROUP such as certificates.cert-manager.io", name)
		case requested.Resource == "secrets" && requested.Group == "":
			return nil, fmt.Errorf("--resource is %q, but collect never reads Secrets", name)
		case slices.ContainsFunc(resources, func(r resource) bool { return r.GroupResource() == requested }):
		case requested.Group == "":
			resources = append(resources, requested.WithVersion("v1"))
		default:
			resources = append(resources, requested.WithVersion(""))
		}
	}
	return resources, nil
}

func getObjectFileName(r resource) string {
	return path.Join(clusterDir, r.GroupResource().String()+objectFileType)
}
