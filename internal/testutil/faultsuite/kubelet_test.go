//go:build integration

package faultsuite

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"testing"
	"time"
)

// podBehavior is what a kubelet reports for a pod. The messages are the kubelet's and containerd's.
type podBehavior struct {
	waitingReason, waitingMessage string
	eventReason, eventMessage     string
	// log is the output of a container that crashes.
	log string
}

// podBehaviors is keyed by image. A pod with any other image becomes ready.
var podBehaviors = map[string]podBehavior{
	"shop/typo": {waitingReason: "ImagePullBackOff", eventReason: "Failed",
		eventMessage: `Failed to pull image "shop/typo": rpc error: code = NotFound desc = failed to resolve reference "docker.io/shop/typo:latest": docker.io/shop/typo:latest: not found`},
	"shop/needs-secret": {waitingReason: "CreateContainerConfigError", waitingMessage: `secret "db-login" not found`,
		eventReason: "Failed", eventMessage: `Error: secret "db-login" not found`},
	"shop/bad-argument": {waitingReason: "CrashLoopBackOff", log: "flag provided but not defined: -prot",
		eventReason: "BackOff", eventMessage: "Back-off restarting failed container app"},
	"shop/crashing": {waitingReason: "CrashLoopBackOff", log: "cannot open the ledger",
		eventReason: "BackOff", eventMessage: "Back-off restarting failed container app"},
	"shop/rate-limited": {waitingReason: "ImagePullBackOff", eventReason: "Failed",
		eventMessage: `Failed to pull image "shop/rate-limited": 429 Too Many Requests - Server message: toomanyrequests: You have reached your pull rate limit.`},
	"shop/no-network": {waitingReason: "ContainerCreating", eventReason: "FailedCreatePodSandBox",
		eventMessage: `Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "9f2c": plugin type="aws-cni" name="aws-cni" failed (add): add cmd: failed to assign an IP address to container`},
	"shop/no-volume": {waitingReason: "ContainerCreating", eventReason: "FailedAttachVolume",
		eventMessage: `AttachVolume.Attach failed for volume "pvc-81f2" : timed out waiting for external-attacher of ebs.csi.aws.com CSI driver to attach volume vol-0a1`},
	"shop/stalled-runtime": {waitingReason: "CreateContainerError", eventReason: "Failed",
		eventMessage: `Error: failed to reserve container name "app_0": name "app_0" is reserved for "9f2c"`},
}

type pod struct {
	Metadata metadata
	Spec     struct {
		NodeName   string
		Containers []struct{ Image string }
	}
}

// startKubelet registers node-a, sets the status of its pods, and serves their logs.
func startKubelet(t *testing.T, c *controlPlane) {
	var behaviorByPod sync.Map
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The path is /containerLogs/NAMESPACE/POD/CONTAINER.
		if behavior, ok := behaviorByPod.Load(path.Base(path.Dir(r.URL.Path))); ok {
			fmt.Fprintln(w, time.Now().UTC().Format(time.RFC3339Nano), behavior.(podBehavior).log)
		}
	}))
	t.Cleanup(server.Close)
	requireNoError(t, c.create(t.Context(), "/api/v1/nodes", fmt.Sprintf(`metadata: {name: node-a}
status:
  allocatable: {cpu: 4, memory: 8Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
  addresses: [{type: InternalIP, address: 127.0.0.1}]
  daemonEndpoints: {kubeletEndpoint: {Port: %d}}`, server.Listener.Addr().(*net.TCPAddr).Port)))

	poll(t, func(ctx context.Context) bool {
		for _, p := range getJSON[struct{ Items []pod }](ctx, c, "/api/v1/pods").Items {
			if p.Spec.NodeName != "node-a" {
				continue
			}
			podPath := "/api/v1/namespaces/" + p.Metadata.Namespace + "/pods/" + p.Metadata.Name
			behavior := podBehaviors[p.Spec.Containers[0].Image]
			if p.Metadata.DeletionTimestamp != "" {
				c.rest.Delete().AbsPath(podPath).Param("gracePeriodSeconds", "0").Do(ctx)
			} else if _, isKnown := behaviorByPod.LoadOrStore(p.Metadata.Name, behavior); !isKnown {
				if err := cmp.Or(c.patch(ctx, podPath+"/status", formatPodStatus(behavior)), createEvent(ctx, c, p, behavior)); err != nil {
					t.Logf("kubelet: %s: %v", podPath, err)
				}
			}
		}
		return true
	})
}

func formatPodStatus(b podBehavior) string {
	const layout = `{"status":{"phase":%q,"conditions":[{"type":"PodScheduled","status":"True","lastTransitionTime":%q},{"type":"Ready","status":%q}],"containerStatuses":[{"name":"app",%s}]}}`
	now := time.Now().UTC().Format(time.RFC3339)
	if b.waitingReason == "" {
		return fmt.Sprintf(layout, "Running", now, "True", `"ready":true,"state":{"running":{}}`)
	}
	state := fmt.Sprintf(`"state":{"waiting":{"reason":%q,"message":%q}}`, b.waitingReason, b.waitingMessage)
	if b.log == "" {
		return fmt.Sprintf(layout, "Pending", now, "False", state)
	}
	return fmt.Sprintf(layout, "Running", now, "False", state+fmt.Sprintf(`,"restartCount":1,"lastState":{"terminated":{"reason":"Error","exitCode":2,"finishedAt":%q}}`, now))
}

func createEvent(ctx context.Context, c *controlPlane, p pod, b podBehavior) error {
	if b.eventReason == "" {
		return nil
	}
	m := p.Metadata
	return c.create(ctx, "/api/v1/namespaces/"+m.Namespace+"/events", fmt.Sprintf(`metadata: {generateName: %[1]s.}
involvedObject: {kind: Pod, name: %[1]s, namespace: %[2]s, uid: %[3]s}
type: Warning
reason: %[4]s
message: %[5]q
count: 3
firstTimestamp: %[6]q
lastTimestamp: %[6]q
source: {component: kubelet, host: node-a}`, m.Name, m.Namespace, m.UID, b.eventReason, b.eventMessage, time.Now().UTC().Format(time.RFC3339)))
}
