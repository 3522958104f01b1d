# Pod networking, container runtimes, nodes and the test machine itself.
rules:
  - id: pod-network-setup
    summary: The network plugin failed to set up a pod
    verdict: flake
    category: node
    match:
      text: &cni '(?i)(failed to (setup|set up) (network for sandbox|pod|sandbox container)|failed to create pod network sandbox|error adding (pod|container) \S* ?to (CNI )?network|plugin type=\S+ (name=\S+ )?failed \(add\)).*(file exists|timed out|timeout|deadline exceeded|connection refused|connection reset|: EOF|resource (busy|temporarily)|link not found|no such device|too many requests|TooManyRequests|results may be incomplete|interrupted system call|already exists|already has an IP address|try again)'
    # A plugin whose own daemon is not listening may never have started.
    unless: {text: 'dial unix \S+ connect: (connection refused|no such file)'}
    advice: Rerun. If the network plugin is what you develop, disable this rule.
    examples:
      match: 'failed to create pod network sandbox k8s_cart: error adding pod shop_cart to CNI network "ovn": timed out waiting for annotations'
      no_match:
        - 'failed to setup network for sandbox "9f": failed to find plugin "bridge" in path [/opt/cni/bin]'
        - 'failed to setup network for sandbox "9f": plugin type="mesh" failed (add): dial unix /run/mesh.sock: connect: connection refused'

  - id: pod-addresses-exhausted
    summary: A node had no free address for a pod
    verdict: flake
    category: node
    match: {text: &addresses 'failed to assign an IP address to container|no IP addresses available in (range|network)|InsufficientFreeAddressesInSubnet|could not find an available, non-overlapping IPv4 address pool'}
    advice: Rerun, and look for leaked pods or networks.
    examples:
      match: 'plugin type="aws-cni" failed (add): add cmd: failed to assign an IP address to container'
      no_match: 'invalid CIDR address: 10.0.0/33'

  - id: iptables-locked
    summary: Another process held the iptables lock
    verdict: flake
    category: node
    match: {text: 'Another app is currently holding the xtables lock|iptables: Resource temporarily unavailable'}
    advice: Rerun, and pass `-w` to iptables.
    examples:
      match: 'exit status 4: Another app is currently holding the xtables lock. Perhaps you want to use the -w option?'
      no_match: 'iptables: No chain/target/match by that name.'

  - id: runtime-unresponsive
    summary: The container runtime stalled or lost its shim
    verdict: flake
    category: node
    any:
      - text: &stalled 'failed to reserve (container|sandbox) name|error reserving (ctr|pod) name|Kubelet may be retrying requests that are timing out in CRI-O|ttrpc: closed|failed to (start|connect to) shim.*(connection re|timeout|timed out)|containerd\.sock.*(connection reset|transport is closing)|failed to (create|start) (containerd task|shim( task)?|sandbox container).*(deadline exceeded|context canceled)'
      - text: '(CreateContainerError|[Ff]ailed (to )?create pod sandbox|RunPodSandbox).*(DeadlineExceeded|operation timeout)'
    advice: Rerun.
    examples:
      match: 'Error: failed to reserve container name "cart_cart-0_shop_1": name is reserved for "9f2c"'
      no_match: 'failed to create containerd task: exec: "cartd": executable file not found in $PATH'

  - id: runtime-start-race
    summary: The container runtime lost a race with systemd or the kernel while starting a container
    verdict: flake
    category: node
    match: {text: '(OCI runtime|oci runtime|runc |container init|starting container process).*(Message recipient disconnected from message bus|Timeout waiting for systemd to create|connection reset by peer|device or resource busy|Transport endpoint is not connected|broken pipe|(from|read) (init-p|pipe).*EOF|cgroup\.procs: (no such (device|file|process)|invalid argument)|unable to freeze|cannot start a (stopped container|container that has stopped)|sync pipe.*closed)'}
    unless: {text: 'OOM-killed|memory limit'}
    advice: Rerun.
    examples:
      match: 'OCI runtime create failed: unable to apply cgroup configuration: Message recipient disconnected from message bus without replying'
      no_match: 'OCI runtime create failed: exec: "/cartd": permission denied'

  - id: snapshot-race
    summary: The image store lost a layer while it was in use
    verdict: flake
    category: node
    match: {text: 'parent snapshot \S+ does not exist|failed to prepare extraction snapshot.*(already exists|canceled)|failed to (get|export) (layer|image).*layer does not exist|lease \S+ ?(does not exist|: not found)|failed to remove root filesystem.*device or resource busy|error creating overlay mount to .*device or resource busy'}
    advice: Rerun.
    examples:
      match:
        - 'failed to prepare k9 as x2: parent snapshot sha256:9f2c does not exist: not found'
        - 'error creating overlay mount to /var/lib/docker/overlay2/9f/merged: device or resource busy'
      no_match: 'snapshot "header" does not match'

  - id: buildkit-connection-lost
    summary: The image builder went away in the middle of a build
    verdict: flake
    category: node
    match: {text: 'failed to receive status: rpc error: code = Unavailable|frontend grpc server closed unexpectedly|no active session for \w+: context'}
    advice: Rerun. If it recurs, see whether the builder runs out of memory.
    examples:
      match: 'ERROR: failed to receive status: rpc error: code = Unavailable desc = error reading from server: EOF'
      no_match: 'ERROR: failed to solve: process "/bin/sh -c make" did not complete successfully: exit code: 2'

  - id: node-lost
    summary: A node stopped reporting or shut down
    verdict: flake
    category: node
    match: {text: 'Kubelet stopped posting node status|Pod was (terminated in response to imminent node shutdown|rejected as the node is shutting down)|Node \S+ which was running pod \S+ is unresponsive|PLEG is not healthy: pleg was last seen|PodGC: node no longer exists'}
    advice: Rerun. If it recurs, see whether the tests exhaust the node.
    examples:
      match: 'pod cart-0 failed: Pod was terminated in response to imminent node shutdown.'
      no_match: 'PLEG is not healthy: pleg has yet to be successful'

  - id: executable-busy
    summary: A program was run while another process still had it open for writing
    verdict: flake
    category: machine
    match: {text: '[Tt]ext file busy|ETXTBSY'}
    advice: Rerun.
    examples:
      match: 'fork/exec /tmp/build91/tool: text file busy'
      no_match: 'fork/exec /tmp/build91/tool: exec format error'

  - id: temporary-directory-busy
    summary: Something was still writing to the test's directory as it was removed
    verdict: flake
    category: machine
    match: {text: 'TempDir RemoveAll cleanup: .*directory (is )?not empty'}
    advice: Rerun. Wait for what the test started before it returns.
    examples:
      match: 'testing.go:1231: TempDir RemoveAll cleanup: unlinkat /tmp/TestSum1/001: directory not empty'
      no_match: 'testing.go:1231: TempDir RemoveAll cleanup: unlinkat /tmp/TestSum1/001/a: permission denied'

  - id: emulator-lost
    summary: A device emulator or simulator did not boot, or went away
    verdict: flake
    category: machine
    match: {text: 'Timeout waiting for emulator to boot|adb: (error: )?device offline|Unable to boot the Simulator|Failed to (launch|prepare) .*[Ss]imulator.*timed out|ShellCommandUnresponsiveException'}
    advice: Rerun.
    examples:
      match: 'Error: Timeout waiting for emulator to boot.'
      no_match: 'adb: failed to install app.apk: INSTALL_FAILED_OLDER_SDK'

  - id: accelerator-fault
    summary: The machine's GPU was faulty or busy
    verdict: flake
    category: machine
    match: {text: 'uncorrectable (ECC|NVLink) error|GPU has fallen off the bus|GPU is lost|CUDA-capable devices?(\(s\))? (are|is/are) busy or unavailable'}
    advice: Rerun on another machine.
    examples:
      match: 'RuntimeError: CUDA error: uncorrectable ECC error encountered'
      no_match: 'RuntimeError: CUDA error: an illegal memory access was encountered'

  - id: pod-network-incident
    summary: The network plugin kept failing to set up a pod
    verdict: flake
    category: node
    in: event
    match: {reason: ^FailedCreatePodSandBox$}
    any: [{message: *cni}, {message: *addresses}]
    at_least: {count: 3, within: 5m}
    explains: {symptoms: timeout}
    advice: Rerun. If the network plugin is what you develop, disable this rule.
    examples:
      match: {reason: FailedCreatePodSandBox, text: 'failed to setup network for sandbox "9f": plugin failed (add): context deadline exceeded'}
      no_match: {reason: FailedCreatePodSandBox, text: 'no runtime for "gvisor" is configured'}

  - id: runtime-incident
    summary: The container runtime kept stalling on a pod
    verdict: flake
    category: node
    in: event
    match: {reason: ^Failed, message: *stalled}
    at_least: {count: 3, within: 5m}
    explains: {symptoms: timeout}
    advice: Rerun.
    examples:
      match: {reason: Failed, text: 'Error: error reserving ctr name k8s_cart for id 9f: name is reserved'}
      no_match: {reason: Failed, text: 'Error: secret "db" not found'}
