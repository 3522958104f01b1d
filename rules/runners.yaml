# CI systems that lost the machine under a job, or failed themselves.
rules:
  - id: actions-runner-lost
    summary: GitHub Actions lost contact with the runner
    verdict: flake
    category: runner
    match: {text: 'lost communication with the server|We stopped hearing from agent'}
    advice: Rerun. If it recurs at the same step, see whether that step exhausts the machine's memory.
    examples:
      match: 'The hosted runner lost communication with the server.'
      no_match: 'The job has exceeded the maximum execution time of 1h0m0s'

  - id: actions-runner-shutdown
    summary: The runner was shut down under the job
    verdict: flake
    category: runner
    match: {text: '(runner|agent) has received a shutdown signal|received a request to deprovision'}
    advice: Rerun. If it recurs at the same step, see whether that step exhausts the machine's memory.
    examples:
      match: "##[error]The runner has received a shutdown signal.\n##[error]The operation was canceled."
      no_match: '##[error]The operation was canceled.'

  - id: actions-job-pod-lost
    summary: A runner on Kubernetes could not start the job's pod
    verdict: flake
    category: runner
    match: {text: 'pod failed to come online|runner-container-hooks.*Cannot read properties of null \(reading .jobPod'}
    unless: {text: 'ImagePull|InvalidImageName|CrashLoopBackOff|CreateContainer\w*Error|manifest unknown'}
    advice: Rerun when the cluster is less busy.
    examples:
      match: 'Error: pod failed to come online with error: Error: backoff timeout'
      no_match: 'Error: pod failed to come online with error: ImagePullBackOff'

  - id: actions-service-error
    summary: GitHub Actions failed to run the job
    verdict: flake
    category: runner
    match: {text: 'Actions has encountered an internal error|job was not (acquired by Runner|started because it repeatedly failed to be acquired)|hosted runner encountered an error while running your job|An error occurred while provisioning resources|Failed to resolve action download info\. Error: (Service Unavailable|Internal Server|Bad Gateway|The (operation|request|HTTP request))|Action \S+ download has timed out|Failed to download archive .* after \d+ attempts|Failed to get ID Token\.\s+Error Code : 50[0234]'}
    advice: Rerun, once the status page is clear.
    examples:
      match:
        - 'The job was not acquired by Runner of type hosted even after multiple attempts'
        - 'Error: Failed to get ID Token. Error Code : 503'
      no_match: 'Unable to resolve action `acme/setup@v9`, unable to find version `v9`'

  - id: actions-artifact-service
    summary: The artifact service failed or could not be reached
    verdict: flake
    category: runner
    match: {text: '(Failed to (Create|Finalize|List)Artifacts?|Failed to GetSignedArtifactURL|Unable to download (and extract )?artifact|Artifact upload failed|Create Artifact Container failed|Uploading artifacts .* to coordinator).*(<!DOCTYPE|socket hang up|EAI_AGAIN|ECONNRESET|ETIMEDOUT|[Tt]imeout|\b50[0234]\b|after \d+ (attempts|retries))|Unable to upload chunk to https'}
    advice: Rerun.
    examples:
      match:
        - 'Error: Failed to CreateArtifact: Unable to make request: ETIMEDOUT'
        - "Error: Failed to CreateArtifact: Unexpected token '<', \"<!DOCTYPE \"... is not valid JSON"
        - 'Unexpected response. Unable to upload chunk to https://artifacts.example/1'
      no_match: 'Error: Failed to CreateArtifact: Received non-retryable error: Failed request: (409) Conflict'

  - id: actions-tool-download
    summary: A setup action could not download its tool
    verdict: flake
    category: runner
    match: {text: 'Unexpected HTTP response: (50[0234]|429)|(##\[error\]|^Error: )Request timeout: /|##\[error\](read ECONNRESET|socket hang up|connect ETIMEDOUT)'}
    advice: Rerun.
    examples:
      match: '##[error]Unexpected HTTP response: 503'
      no_match: '##[error]Unexpected HTTP response: 404'

  - id: prow-pod-lost
    summary: The job's pod was deleted or lost its node
    verdict: flake
    category: runner
    match: {text: 'Pod got deleted unexpectedly|Job pod was (evicted by the cluster|deleted)|pod was deleted while ci-operator step was waiting|Job pod.s node was (terminated|deleted)|the pod \S+ was deleted without completing|reason .?[\w:]*pod_deleted'}
    advice: Rerun.
    examples:
      match: 'Job pod was evicted by the cluster.'
      no_match: 'Process did not finish before 2h0m0s timeout'

  - id: prow-pod-unscheduled
    summary: The build cluster did not start the job's pod in time
    verdict: flake
    category: runner
    match: {text: 'Pod (scheduling|pending) timeout|pod pending for more than \S+ .*(not been scheduled|Insufficient (cpu|memory))'}
    advice: Rerun when the build cluster is less busy.
    examples:
      match: 'Job execution failed: Pod scheduling timeout.'
      no_match: 'Job execution failed: Pod running timeout.'

  - id: ci-operator-release-import
    summary: The job could not import the platform's release images
    verdict: flake
    category: runner
    match: {text: '(failed to import release|unable to import \S+ release image|reason .?[\w:]*importing_release).*(timed out|deadline exceeded|Timeout|50[0234] )'}
    advice: Rerun.
    examples:
      match: 'step [release:latest] failed: unable to import latest release image: timed out waiting for the condition'
      no_match: 'step [release:latest] failed: unable to import latest release image: no matching release'

  - id: tekton-pod-lost
    summary: Tekton lost a task's pod, or could not fetch the task
    verdict: flake
    category: runner
    match: {text: 'resolution took longer than global timeout|(TaskRun|task run).*(TerminationByKubelet|node was shut ?down|DeletionByTaintManager|EvictionByEvictionAPI)|(Couldn.tGetTask|CouldntGet(Task|Pipeline)|failed to create task run pod).*(deadline exceeded|i/o timeout|\b50[0234] |etcdserver)'}
    advice: Rerun.
    examples:
      match: 'error requesting remote resource: resolution took longer than global timeout of 1m0s'
      no_match: 'TaskRun "e2e" failed to finish within "1h0m0s"'

  - id: gitlab-system-failure
    summary: The GitLab runner itself failed
    verdict: flake
    category: runner
    match: {text: 'Job failed \(system failure\)|There has been a runner system failure|runner_system_failure$'}
    unless: {text: '(?i)image.*not found|manifest unknown|invalid reference|access denied|forbidden|executable file not found|is invalid|OOMKilled|prepare environment: (exit status \d|Process exited with status)|is too old|x509: |Authentication failed'}
    advice: Rerun.
    examples:
      match:
        - 'ERROR: Job failed (system failure): aborted: terminated'
        - 'ERROR: Job failed (system failure): prepare environment: timed out waiting for pod to start. Check https://docs.example/runner/shells/#shell-profile-loading for more information'
      no_match:
        - 'ERROR: Job failed (system failure): prepare environment: exit status 1. Check https://docs.example/runner/shells/#shell-profile-loading for more information'
        - 'ERROR: Job failed: exit code 1'
        - 'ERROR: Job failed (system failure): prepare environment: pods is forbidden'
        - 'ERROR: Job failed (system failure): Error response from daemon: x509: certificate signed by unknown authority'

  - id: gitlab-coordinator
    summary: The GitLab runner could not transfer artifacts or a cache
    verdict: flake
    category: runner
    any:
      - text: '(Downloading|Uploading) artifacts .*coordinator\.\.\. (error|failed|50[0234]|52\d|429).*(status="?(50[0234]|52\d|429)|[Tt]imeout|timed out|connection (reset|refused)|EOF|stream error|temporary failure|server misbehaving|no route to host|broken pipe|use of closed network)'
      - text: '(Downloading|Uploading) artifacts .*coordinator\.\.\. (50[0234]|52\d|429) '
    advice: Rerun, once the instance's status page is clear.
    examples:
      match:
        - "ERROR: Downloading artifacts from coordinator... error couldn't execute GET against https://git.example/api/v4/jobs/7/artifacts: unexpected EOF\nFATAL: invalid argument"
        - "WARNING: Uploading artifacts as \"archive\" to coordinator... failed  id=7 status=502\nFATAL: invalid argument\nERROR: Job failed: exit code 1"
      no_match: 'ERROR: Downloading artifacts from coordinator... not found  id=7 status=404 Not Found'

  - id: runner-checkout-state
    summary: The runner's checkout was locked or incomplete, or the pipeline's ref was not there yet
    verdict: flake
    category: runner
    match: {text: 'fatal: couldn.t find remote ref refs/pipelines/\d|Unable to create \S+/\.git/(shallow|index|config|HEAD)\.lock.: File exists|could not lock config file \S+: File exists|fatal: shallow file has changed since we read it|did not send all necessary objects|fatal: (loose object|packed object) \S+ .*is corrupt'}
    advice: Rerun. If it recurs on one runner, clear that runner's build directory.
    examples:
      match: "fatal: Unable to create '/builds/shop/cart/.git/shallow.lock': File exists."
      no_match: "fatal: couldn't find remote ref refs/heads/release-9"

  - id: runner-container-lost
    summary: The runner lost the job's container or pod
    verdict: flake
    category: runner
    match: {text: 'ERROR: (Job failed|Preparation failed): .*(No such container|pods? "[\w.-]+" not found|pod "?[\w/.-]+"? (is disrupted|status is "?Failed)|error dialing backend|Cannot connect to the Docker daemon|error during connect|TerminationByKubelet|node (is shutting down|shutdown)|failed to (create|remove) network|ssh: handshake failed|timed out waiting for pod to start)'}
    unless: {text: '(?i)image.*not found|manifest unknown|invalid reference|access denied|OOMKilled'}
    advice: Rerun.
    examples:
      match: 'ERROR: Job failed: pods "runner-k2x8pq-project-7-concurrent-0" not found'
      no_match: 'ERROR: Job failed: command terminated with exit code 1'

  - id: job-timed-out
    summary: The job reached its time limit, because the machine was slow or because the change makes it hang
    verdict: note
    category: runner
    match: {text: 'Job failed: execution took longer than|has exceeded the maximum execution time|No output has been received in the last|job exceeded the maximum time limit|Too long with no output|Process did not finish before \S+ timeout|Build timed out \(after'}
    advice: Compare the steps' durations with a green run's.
    examples:
      match: 'ERROR: Job failed: execution took longer than 1h0m0s seconds'
      no_match: 'The tests took longer than usual'

  - id: jenkins-agent-lost
    summary: Jenkins lost the agent under the build
    verdict: flake
    category: runner
    match: {text: 'hudson\.remoting\.(ChannelClosed|RequestAborted)Exception|(Agent|Slave) went offline during the build|was deleted; cancelling node body|AgentOfflineException|RemovedNodeCause|Agent was removed|was marked offline: Connection was broken|Backing channel .* is disconnected|Unexpected termination of the channel|has been removed or offline for .*assuming it is not coming back|FATAL: command execution failed\s+java\.\S+(ClosedChannel|EOF)Exception'}
    advice: Rerun.
    examples:
      match:
        - 'Agent builder-7 was deleted; cancelling node body'
        - "FATAL: command execution failed\njava.nio.channels.ClosedChannelException"
      no_match: 'hudson.AbortException: script returned exit code 2'

  - id: build-agent-lost
    summary: The CI service lost the machine under the job
    verdict: flake
    category: runner
    match: {text: 'Exited with status -1 \((agent lost|process killed or agent lost)|Agent stopped responding|Unexpected (preparation|environment preparation|infrastructure) error|An error occurred while generating the build script|Task was aborted due to (worker-shutdown|claim-expired)'}
    advice: Rerun.
    examples:
      match: 'Exited with status -1 (agent lost)'
      no_match: 'Exited with status 1'

  - id: remote-execution-lost
    summary: Bazel lost its remote cache or executor
    verdict: flake
    category: runner
    match: {text: '(Failed to query remote execution capabilities|Remote Execution Failure|Build Event Protocol upload (failed|timed out)|BulkTransferException).*(UNAVAILABLE|DEADLINE_EXCEEDED|RESOURCE_EXHAUSTED|Missing digest)|Failed to fetch blobs because they do not exist remotely'}
    advice: Rerun.
    examples:
      match: 'ERROR: Failed to query remote execution capabilities: UNAVAILABLE: io exception'
      no_match: 'ERROR: Failed to query remote execution capabilities: UNAUTHENTICATED'
