apiVersion: v1
kind: EventList
items:
- apiVersion: v1
  kind: Event
  metadata: {name: reserve-58c6d7f9b4-hx7wp.189c1f0a, namespace: e2e-orders-7c41d2}
  involvedObject: {kind: Pod, name: reserve-58c6d7f9b4-hx7wp, namespace: e2e-orders-7c41d2}
  type: Warning
  reason: Unhealthy
  message: 'Startup probe failed: dial tcp 10.244.1.18:8080: connect: connection refused'
  count: 4
  firstTimestamp: "2026-03-12T14:09:58Z"
  lastTimestamp: "2026-03-12T14:10:13Z"
  source: {component: kubelet, host: shop-worker}
- apiVersion: v1
  kind: Event
  metadata: {name: reserve.189c1f11, namespace: e2e-orders-7c41d2}
  involvedObject: {kind: Storefront, name: reserve, namespace: e2e-orders-7c41d2}
  type: Normal
  reason: StorefrontReady
  message: Storefront reserve is ready
  count: 1
  firstTimestamp: "2026-03-12T14:10:19Z"
  lastTimestamp: "2026-03-12T14:10:19Z"
  source: {component: shop-controller}
- apiVersion: v1
  kind: Event
  metadata: {name: reserve.189c1f0c, namespace: e2e-orders-7c41d2}
  involvedObject: {kind: HorizontalPodAutoscaler, name: reserve, namespace: e2e-orders-7c41d2}
  type: Warning
  reason: FailedGetResourceMetric
  message: 'failed to get cpu utilization: unable to get metrics for resource cpu: no metrics returned from resource metrics API'
  count: 3
  firstTimestamp: "2026-03-12T14:09:57Z"
  lastTimestamp: "2026-03-12T14:10:27Z"
  source: {component: horizontal-pod-autoscaler}
