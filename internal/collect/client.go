package collect

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
)

// requestTimeout bounds every request that is not a stream.
const requestTimeout = 30 * time.Second

// client reads from one API server.
type client struct {
	config  *rest.Config
	rest    *rest.RESTClient
	dynamic *dynamic.DynamicClient
	// defaultNamespace is that of the kubeconfig's context.
	defaultNamespace string
}

// init discards client-go's log output. klog's logger is global and unsynchronised,
// so it must be set before any goroutine uses a client.
func init() { klog.SetSlogLogger(slog.New(slog.DiscardHandler)) }

// loadConfig finds the cluster as kubectl does, without modifying any kubeconfig.
func loadConfig(options *Options) (config *rest.Config, namespace string, err error) {
	loadingRules := &clientcmd.ClientConfigLoadingRules{ExplicitPath: options.Kubeconfig, Precedence: []string{clientcmd.RecommendedHomeFile}}
	for _, variable := range options.Environ {
		if paths, ok := strings.CutPrefix(variable, clientcmd.RecommendedConfigPathEnvVar+"="); ok && paths != "" {
			loadingRules.Precedence = filepath.SplitList(paths)
		}
	}
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loadingRules, &clientcmd.ConfigOverrides{CurrentContext: options.Context})
	if config, err = loader.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return nil, "", fmt.Errorf("no kubeconfig with a current context at %s", strings.Join(loadingRules.GetLoadingPrecedence(), ", "))
	} else if err != nil {
		return nil, "", err
	}
	namespace, _, err = loader.Namespace()
	return config, namespace, err
}

func newClient(config *rest.Config, namespace string) (*client, error) {
	clientConfig := dynamic.ConfigFor(config)
	clientConfig.UserAgent, clientConfig.WarningHandler = "flakesift-collect", rest.NoWarnings{}
	// Each resource has one request at a time, which needs no rate limit.
	clientConfig.QPS = -1
	if clientConfig.ExecProvider != nil {
		clientConfig.ExecProvider.StdinUnavailable = true // it belongs to the command
	}
	restClient, err := rest.UnversionedRESTClientFor(clientConfig)
	if err != nil {
		return nil, err
	}
	return &client{config: config, rest: restClient, dynamic: dynamic.New(restClient), defaultNamespace: namespace}, nil
}

// hasServer reports whether config names the client's cluster. A recreated
// cluster may have the same address, but has a new certificate authority.
func (c *client) hasServer(config *rest.Config) bool {
	return c.config.Host == config.Host && c.config.CAFile == config.CAFile && bytes.Equal(c.config.CAData, config.CAData)
}

// discoverVersion returns the most preferred version of r's group that serves r.
func (c *client) discoverVersion(ctx context.Context, r resource) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	body, err := c.rest.Get().AbsPath("apis", r.Group).Do(ctx).Raw()
	if err != nil {
		return "", err
	}
	var group metav1.APIGroup
	if err := json.Unmarshal(body, &group); err != nil {
		return "", fmt.Errorf("discovery of the group %s: %w", r.Group, err)
	}
	for _, version := range slices.Insert(group.Versions, 0, group.PreferredVersion) {
		_, err = c.dynamic.Resource(r.GroupResource().WithVersion(version.Version)).List(ctx, metav1.ListOptions{Limit: 1})
		if !apierrors.IsNotFound(err) {
			return version.Version, nil
		}
	}
	return "", err
}

// isConnectionError reports whether err means that the API server did not
// answer, as opposed to an answer about one resource.
func isConnectionError(err error) bool {
	_, isURLError := errors.AsType[*url.Error](err)
	return isURLError || errors.Is(err, context.DeadlineExceeded) || apierrors.IsUnauthorized(err)
}
