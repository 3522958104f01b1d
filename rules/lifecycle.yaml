# The records that show an object's state, for rules with `after` or `before`.
milestones:
  - state: ready
    in: event
    match: {reason: '^\w*Ready$'}
    unless: {reason: NotReady}
  - state: ready
    in: log
    match: {text: 'probe="readiness" status="ready"'}
  - state: deletion
    in: event
    match: {reason: ^Killing$, message: ^Stopping container}
  - state: deletion
    in: log
    match: {text: '"SyncLoop DELETE"'}
