//go:build integration

package faultsuite

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json/v2"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

const (
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"
	scheduler         = "kube-scheduler"
)

// controlPlane is etcd, the API server, the controller manager and the scheduler on loopback.
type controlPlane struct {
	t                *testing.T
	stateDir, logDir string
	url, token       string
	kubeconfig       string
	rest             *rest.RESTClient

	arguments map[string][]string
	processes map[string]*process
}

type process struct {
	*os.Process
	exited chan struct{}
}

// startControlPlane writes the logs of the scheduler and the controller manager to logDir.
func startControlPlane(t *testing.T, logDir string) *controlPlane {
	port, etcdURL := findFreePort(t), "http://127.0.0.1:"+findFreePort(t)
	c := &controlPlane{t: t, stateDir: t.TempDir(), logDir: logDir, url: "https://127.0.0.1:" + port, token: rand.Text(), processes: map[string]*process{}}
	c.writeCredentials()
	// A component exits 10 s, the default renew deadline, after losing its lease.
	component := []string{"--kubeconfig=kubeconfig", "--secure-port=0"}
	c.arguments = map[string][]string{
		"etcd": {"--listen-client-urls=" + etcdURL, "--advertise-client-urls=" + etcdURL, "--listen-peer-urls=http://127.0.0.1:" + findFreePort(t)},
		apiServer: {"--etcd-servers=" + etcdURL, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + port,
			"--endpoint-reconciler-type=none", "--cert-dir=certs", "--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
			"--service-account-key-file=sa.key", "--service-account-signing-key-file=sa.key", "--service-account-issuer=https://kubernetes.default.svc",
			"--disable-admission-plugins=TaintNodesByCondition", "--kubelet-preferred-address-types=InternalIP"},
		controllerManager: append([]string{"--kube-api-qps=500", "--kube-api-burst=500",
			"--controllers=deployment,replicaset,statefulset,job,namespace,garbagecollector,resourcequota,persistentvolume-binder"}, component...),
		scheduler: component,
	}
	config := dynamic.ConfigFor(&rest.Config{Host: c.url, BearerToken: c.token, Insecure: true, QPS: -1, WarningHandler: rest.NoWarnings{}})
	var err error
	c.rest, err = rest.UnversionedRESTClientFor(config)
	requireNoError(t, err)

	t.Cleanup(func() {
		for name := range c.processes {
			c.kill(name)
		}
	})
	c.start("etcd")
	c.startAPIServer()
	return c
}

func (c *controlPlane) writeCredentials() {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	requireNoError(c.t, err)
	c.kubeconfig = filepath.Join(c.stateDir, "kubeconfig")
	for name, content := range map[string]string{
		"sa.key":     string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		"tokens.csv": c.token + ",admin,admin,system:masters\n",
		"kubeconfig": fmt.Sprintf(`current-context: test
users: [{name: admin, user: {token: %q}}]
clusters: [{name: test, cluster: {server: %q, insecure-skip-tls-verify: true}}]
contexts: [{name: test, context: {cluster: test, user: admin}}]`, c.token, c.url),
	} {
		requireNoError(c.t, os.WriteFile(filepath.Join(c.stateDir, name), []byte(content), 0o600))
	}
}

func (c *controlPlane) start(name string) {
	logDir := c.stateDir
	if name == scheduler || name == controllerManager {
		logDir = c.logDir
	}
	log, err := os.OpenFile(filepath.Join(logDir, name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	requireNoError(c.t, err)
	defer log.Close()
	cmd := exec.Command(name, c.arguments[name]...)
	// klog prints local time without a zone.
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = c.stateDir, log, log, append(os.Environ(), "TZ=UTC")
	if err := cmd.Start(); err != nil {
		c.t.Fatalf("%v; .ci/services/kubernetes.sh installs it", err)
	}
	p := &process{cmd.Process, make(chan struct{})}
	c.processes[name] = p
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
}

func (c *controlPlane) kill(name string) {
	_ = c.processes[name].Kill()
	<-c.processes[name].exited
}

func (c *controlPlane) startAPIServer() {
	c.start(apiServer)
	waitUntil(c.t, "the API server is ready", func() bool { return c.exists("/readyz") })
}

func getLeasePath(name string) string {
	return "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/" + name
}

// startComponent starts the scheduler or the controller manager, and waits until it leads.
func (c *controlPlane) startComponent(name string) {
	_ = c.rest.Delete().AbsPath(getLeasePath(name)).Do(c.t.Context()).Error() // absent at first
	c.start(name)
	waitUntil(c.t, name+" leads", func() bool { return c.exists(getLeasePath(name)) })
}

// takeLease makes another client the holder of a lease, so that its owner fails to renew it.
func (c *controlPlane) takeLease(name string) {
	requireNoError(c.t, c.patch(c.t.Context(), getLeasePath(name), `{"spec":{"holderIdentity":"other","leaseDurationSeconds":3600}}`))
}

// stopComponent makes a component lose its lease, and waits until it has exited.
func (c *controlPlane) stopComponent(name string) {
	c.takeLease(name)
	waitUntil(c.t, name+" has exited", func() bool { return isClosed(c.processes[name].exited) })
}

func (c *controlPlane) exists(path string) bool {
	return c.rest.Get().AbsPath(path).Do(c.t.Context()).Error() == nil
}

func (c *controlPlane) create(ctx context.Context, path, manifest string) error {
	return c.rest.Post().AbsPath(path).SetHeader("Content-Type", "application/yaml").Body([]byte(manifest)).Do(ctx).Error()
}

func (c *controlPlane) patch(ctx context.Context, path, patch string) error {
	return c.rest.Patch("application/merge-patch+json").AbsPath(path).Body([]byte(patch)).Do(ctx).Error()
}

func findFreePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	requireNoError(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func waitUntil(t *testing.T, description string, condition func() bool) {
	t.Helper()
	const timeout = 2 * time.Minute
	for deadline := time.Now().Add(timeout); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out after %s waiting until %s", timeout, description)
		}
	}
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// poll calls reconcile repeatedly until it returns false or the test ends.
func poll(t *testing.T, reconcile func(context.Context) bool) (stopped <-chan struct{}) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for t.Context().Err() == nil && reconcile(t.Context()) {
			time.Sleep(300 * time.Millisecond)
		}
	}()
	t.Cleanup(func() { <-done })
	return done
}

// getJSON decodes the response to a GET request, and returns the zero value after an error.
func getJSON[T any](ctx context.Context, c *controlPlane, path string) (value T) {
	if body, err := c.rest.Get().AbsPath(path).Do(ctx).Raw(); err == nil {
		_ = json.Unmarshal(body, &value, json.MatchCaseInsensitiveNames(true))
	}
	return value
}

type metadata struct {
	Name, Namespace, UID, DeletionTimestamp string
	Generation                              int
}
