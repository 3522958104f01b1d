---
apiVersion: v1
items:
- action: Binding
  apiVersion: v1
  eventTime: "2026-03-04T23:58:01.250000Z"
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: cart-0
    namespace: shop
  kind: Event
  lastTimestamp: null
  message: Successfully assigned shop/cart-0 to worker-1
  metadata:
    creationTimestamp: "2026-03-04T23:58:01Z"
    managedFields:
    - apiVersion: events.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:note: {}
        f:reason: {}
        f:type: {}
      manager: kube-scheduler
      operation: Update
      time: "2026-03-04T23:58:01Z"
    name: cart-0.1
    namespace: shop
  reason: Scheduled
  reportingComponent: default-scheduler
  source: {}
  type: Normal
- apiVersion: v1
  count: 7
  firstTimestamp: "2026-03-04T23:59:00Z"
  involvedObject:
    fieldPath: spec.containers{api}
    kind: Pod
    name: cart-0
    namespace: shop
  kind: Event
  lastTimestamp: "2026-03-05T00:01:00Z"
  message: 'Readiness probe failed: Get "http://10.0.0.7/ready": it''s late -
    reason: context deadline exceeded'
  metadata:
    name: cart-0.2
    namespace: shop
  reason: Unhealthy
  source:
    component: kubelet
    host: worker-1
  type: Warning
- apiVersion: v1
  involvedObject:
    kind: Node
    name: worker-2
  kind: Event
  lastTimestamp: "2026-03-05T00:02:00Z"
  message: |
    Check failed:
    # disk
    - type: full
  metadata:
    name: worker-2.3
    namespace: default
  reason: DiskCheck
  source:
    component: watchdog
  type: Warning
kind: EventList
metadata:
  resourceVersion: "90"
