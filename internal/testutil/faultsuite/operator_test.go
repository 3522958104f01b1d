//go:build integration

package faultsuite

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"testing"
	"time"
)

const (
	operatorName = "cart-operator"
	cartsPath    = "/apis/shop.example/v1/carts"
)

const cartDefinition = `metadata: {name: carts.shop.example}
spec:
  group: shop.example
  scope: Namespaced
  names: {kind: Cart, plural: carts}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}`

type cart struct {
	Metadata metadata
	Spec     struct {
		Size           int
		ServiceAccount string
	}
	Status struct{ Conditions []struct{ Reason string } }
}

// startOperator runs an operator that gives each Cart a Deployment, until it loses its lease.
func startOperator(t *testing.T, c *controlPlane) (stopped <-chan struct{}) {
	requireNoError(t, c.create(t.Context(), "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", cartDefinition))
	waitUntil(t, "carts are served", func() bool { return c.exists(cartsPath) })
	requireNoError(t, c.create(t.Context(), path.Dir(getLeasePath(operatorName)), fmt.Sprintf("metadata: {name: %[1]s}\nspec: {holderIdentity: %[1]s}", operatorName)))
	file, err := os.Create(filepath.Join(c.logDir, operatorName+".log"))
	requireNoError(t, err)
	t.Cleanup(func() { file.Close() })
	log := slog.New(slog.NewJSONHandler(file, nil))
	log.Info("Starting Controller", "controllerKind", "Cart")

	return poll(t, func(ctx context.Context) bool {
		type lease struct {
			Spec struct{ HolderIdentity string }
		}
		if getJSON[lease](ctx, c, getLeasePath(operatorName)).Spec.HolderIdentity == "other" {
			log.Error("problem running manager", "error", "leader election lost")
			return false
		}
		for _, item := range getJSON[struct{ Items []cart }](ctx, c, cartsPath).Items {
			if err := reconcileCart(ctx, c, item); err != nil {
				log.Error("Reconciler error", "controllerKind", "Cart", "namespace", item.Metadata.Namespace, "name", item.Metadata.Name, "error", err)
			}
		}
		return true
	})
}

func reconcileCart(ctx context.Context, c *controlPlane, item cart) error {
	m := item.Metadata
	setReady := func(status, reason, message string) error {
		if len(item.Status.Conditions) > 0 && item.Status.Conditions[0].Reason == reason {
			return nil
		}
		return c.patch(ctx, "/apis/shop.example/v1/namespaces/"+m.Namespace+"/carts/"+m.Name+"/status", fmt.Sprintf(
			`{"status":{"observedGeneration":%d,"conditions":[{"type":"Ready","status":%q,"reason":%q,"message":%q,"lastTransitionTime":%q}]}}`,
			m.Generation, status, reason, message, time.Now().UTC().Format(time.RFC3339)))
	}
	if item.Spec.Size < 1 {
		return setReady("False", "InvalidSpec", "spec.size must be positive")
	}
	// The Deployment's name is unrelated to the Cart's, so only the owner reference links them.
	deployments, name := "/apis/apps/v1/namespaces/"+m.Namespace+"/deployments", "backend-"+m.UID[:8]
	if !c.exists(deployments + "/" + name) {
		return c.create(ctx, deployments, fmt.Sprintf(`metadata:
  name: %[1]s
  ownerReferences: [{apiVersion: shop.example/v1, kind: Cart, name: %[2]s, uid: %[3]s, controller: true}]
spec:
  replicas: %[4]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {serviceAccountName: %[5]q, containers: [{name: app, image: shop/app}]}`, name, m.Name, m.UID, item.Spec.Size, item.Spec.ServiceAccount))
	}
	type deployment struct{ Status struct{ ReadyReplicas int } }
	if getJSON[deployment](ctx, c, deployments+"/"+name).Status.ReadyReplicas < item.Spec.Size {
		return setReady("False", "Progressing", "waiting for the deployment")
	}
	return setReady("True", "Available", "")
}
