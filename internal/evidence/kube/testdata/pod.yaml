apiVersion: v1
kind: Pod
metadata:
  annotations:
    note: |
      name: not-the-pod
  name: cart-0
  namespace: shop
  ownerReferences:
  - kind: StatefulSet
    name: cart
spec:
  containers:
  - name: api
  nodeName: worker-1
status:
  conditions:
  - reason: ContainersNotReady
    type: Ready
  containerStatuses:
  - lastState:
      terminated:
        exitCode: 137
        finishedAt: "2026-03-05T00:03:00Z"
        message: heap exhausted
        reason: OOMKilled
        startedAt: "2026-03-05T00:02:00Z"
    name: api
    restartCount: 3
    state:
      waiting:
        reason: CrashLoopBackOff
  initContainerStatuses:
  - lastState: {}
    name: migrate
    restartCount: 0
    state:
      terminated:
        exitCode: 0
        finishedAt: "2026-03-04T23:58:30Z"
        reason: Completed
