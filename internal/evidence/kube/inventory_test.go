package kube

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

const deploymentDump = `apiVersion: v1
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      note: leader election lost
    creationTimestamp: "2026-03-05T00:00:00Z"
    generation: 2
    name: cart
    namespace: shop
    ownerReferences:
    - apiVersion: shop.example/v1
      kind: Cart
      name: weekly
      uid: u0
    resourceVersion: "7"
    uid: u1
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: cart # comment
  status:
    conditions:
    - lastTransitionTime: "2026-03-05T00:00:01Z"
      message: 'pods "cart-" is forbidden: serviceaccount
        "till" not found'
      reason: FailedCreate
      status: "True"
      type: ReplicaFailure
    observedGeneration: 1
    readyReplicas: 2
kind: List
`

func readObjects(t *testing.T, contents ...string) (objects []*ci.Object, records []ci.Record) {
	t.Helper()
	var inventories []*Inventory
	for _, content := range contents {
		reader, inventory := Detect([]byte(content)), new(Inventory)
		if reader == nil {
			t.Fatalf("no reader for %q", content)
		}
		if err := reader(strings.NewReader(content), Output{File: "f", Inventory: inventory, Emit: func(rec *ci.Record) { records = append(records, *rec) }}); err != nil {
			t.Fatal(err)
		}
		inventories = append(inventories, inventory)
	}
	return MergeInventories(inventories), records
}

func getSecond(second int) time.Time { return time.Date(2026, 3, 5, 0, 0, second, 0, time.UTC) }

func TestInventoryReadsWorkload(t *testing.T) {
	for name, tc := range map[string]struct {
		content       string
		conditionLine int
	}{"YAML": {deploymentDump, 26}, "JSON": {convertToJSON(t, deploymentDump), 1}} {
		t.Run(name, func(t *testing.T) {
			objects, records := readObjects(t, tc.content)
			assertEqual(t, len(records), 0) // the annotation's error is not a record
			assertEqual(t, objects[0].ObjectRef, ci.ObjectRef{Kind: "Deployment", Namespace: "shop", Name: "cart", UID: "u1"})
			assertEqual(t, objects[0].Resource, &ci.Resource{
				Version: 7, Created: getSecond(0), Owners: []ci.ObjectRef{{Kind: "Cart", Name: "weekly", UID: "u0"}},
				Generation: 2, ObservedGeneration: 1, DesiredReplicas: new(3), ReadyReplicas: 2,
				Conditions: []ci.Condition{{Type: "ReplicaFailure", Status: "True", Reason: "FailedCreate", Changed: getSecond(1), Line: tc.conditionLine,
					Message: `pods "cart-" is forbidden: serviceaccount "till" not found`}},
			})
		})
	}
}

func TestInventoryReadsPodLinks(t *testing.T) {
	const pod = `apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-03-05T00:00:00Z"
  labels:
    app.kubernetes.io/name: cart
  name: cart-0
spec:
  nodeSelector: {disk: ssd}
  schedulerName: batch
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: ledger
`
	for name, content := range map[string]string{"YAML": pod, "JSON": convertToJSON(t, pod)} {
		t.Run(name, func(t *testing.T) {
			objects, _ := readObjects(t, content)
			assertEqual(t, objects[0].Resource, &ci.Resource{Created: getSecond(0), Labels: map[string]string{"app.kubernetes.io/name": "cart"},
				Selector: map[string]string{"disk": "ssd"}, Scheduler: "batch", Claims: []string{"ledger"}})
		})
	}
}

func TestInventoryReadsTheNodeSelectorOfATemplate(t *testing.T) {
	const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2026-03-05T00:00:00Z"
  name: cart
  uid: u1
spec:
  selector:
    matchLabels:
      app: cart
  template:
    spec:
      nodeSelector:
        disk: ssd
`
	for name, content := range map[string]string{"YAML": deployment, "JSON": convertToJSON(t, deployment)} {
		t.Run(name, func(t *testing.T) {
			objects, _ := readObjects(t, content)
			assertEqual(t, objects[0].Resource.Selector, map[string]string{"disk": "ssd"})
		})
	}
}

func TestInventoryKeepsLastVersionBeforeDeletion(t *testing.T) {
	formatVersion := func(version int, phase, metadata string) string {
		return fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a","uid":"u","creationTimestamp":"2026-03-05T00:00:00Z","resourceVersion":"%d"%s},"status":{"phase":%q}}`+"\n", version, metadata, phase)
	}
	first, second := formatVersion(1, "Pending", ""), formatVersion(2, "Running", "")
	deleted := formatVersion(3, "Failed", `,"deletionTimestamp":"2026-03-05T00:00:40Z","deletionGracePeriodSeconds":30`)
	for name, files := range map[string][]string{"one stream": {first + second + deleted}, "files in reverse order": {deleted, second, first}} {
		t.Run(name, func(t *testing.T) {
			objects, _ := readObjects(t, files...)
			assertEqual(t, len(objects), 1)
			assertEqual(t, objects[0].Resource, &ci.Resource{Version: 2, Phase: "Running", Created: getSecond(0), Deleted: getSecond(10)})
		})
	}
}

func TestWatchStreamCountsEachEventOnce(t *testing.T) {
	var stream string
	for count := 1; count <= 3; count++ {
		stream += fmt.Sprintf(`{"apiVersion":"v1","kind":"Event","metadata":{"uid":"e"},"involvedObject":{"kind":"Pod","name":"a"},"type":"Warning","reason":"Failed","count":%d,`+
			`"firstTimestamp":"2026-03-05T00:00:01Z","lastTimestamp":"2026-03-05T00:00:0%[1]dZ"}`+"\n", count)
	}
	objects, records := readObjects(t, stream)
	records = Deduplicate(records, func(rec ci.Record) *ci.Record { return &rec })
	assertEqual(t, []int{len(records), records[0].Count, len(objects[0].Warnings)}, []int{1, 3, 1})
	assertEqual(t, objects[0].Warnings[0].Window(), ci.Window{Start: getSecond(1), End: getSecond(3)})
}
