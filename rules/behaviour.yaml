# Crashes, and checks whose outcome does not depend on timing.
rules:
  - id: go-runtime-panic
    summary: Go code panicked on a nil pointer, a bad index or a wrong type
    verdict: regression
    category: crash
    match: {text: '(?i:panic|panicked).*(\n.*){0,3}(runtime error: (invalid memory address|index out of range|slice bounds out of range|integer divide by zero|hash of unhashable)|assignment to entry in nil map|interface conversion: )|fatal error: stack overflow'}
    # A test that goes on after a failed call panics on what it did not get.
    unless: {text: 'DATA RACE|connection refused|deadline exceeded|etcdserver: |handshake timeout|toomanyrequests|address already in use|connection reset|i/o timeout|has been modified|Bad Gateway|Service Unavailable|client connection lost|timed out waiting'}
    advice: Start from the first frame of the stack that is in your code.
    examples:
      match: 'panic: runtime error: index out of range [3] with length 3'
      no_match:
        - 'panic: test timed out after 10m0s'
        - 'panic: send on closed channel'
        - "cart_test.go:9: Get \"https://a.example\": i/o timeout\npanic: runtime error: invalid memory address or nil pointer dereference"

  - id: go-init-panic
    summary: A Go program panics as it starts
    verdict: regression
    category: crash
    match: {text: 'flag redefined: |duplicate metrics collector registration attempted|panic: (regexp: Compile|proto: .* already registered|http: multiple registrations|sql: Register called twice|reflect[:.])|mock: I don.t know what to return|Ginkgo detected an issue with your spec structure|Controller names must be unique'}
    advice: Run the package's tests locally.
    examples:
      match:
        - 'panic: cartd flag redefined: kubeconfig'
        - 'controller with name cart already exists. Controller names must be unique'
      no_match: 'panic: close of closed channel'

  - id: rust-panic
    summary: Rust code panicked on a bad index, an overflow or a branch that is not written
    verdict: regression
    category: crash
    match: {text: 'panicked at .*\n?.*(index out of bounds: the len is|attempt to \w+ with overflow|attempt to divide by zero|not yet implemented|not implemented|is not a char boundary)'}
    advice: Start from the place that the panic names.
    examples:
      match: "thread 'sum' panicked at src/cart.rs:9:5:\nattempt to subtract with overflow"
      no_match: "thread 'sum' panicked at src/cart.rs:9:5:\ncalled `Result::unwrap()` on an `Err` value: Elapsed(())"

  - id: product-panic
    summary: A process in the cluster panicked on a nil pointer, a bad index or a wrong type
    verdict: regression
    category: crash
    in: [log, container]
    any:
      - text: 'panic: (runtime error: (invalid memory address|index out of range|slice bounds)|assignment to entry in nil map|interface conversion)'
      - text: 'Observed a panic.*(invalid memory address|index out of range|nil map|interface conversion)'
    explains: {lag: 5m}
    advice: Start from the first frame of the stack that is in your code.
    examples:
      match: 'panic: runtime error: invalid memory address or nil pointer dereference'
      no_match: '{"level":"error","msg":"Reconciler error","stacktrace":"main.main"}'

  - id: crash-loop-with-cause
    summary: A container crashes as it starts, on something in its image or configuration
    verdict: regression
    category: crash
    in: container
    match:
      message: 'unknown flag|flag provided but not defined|ModuleNotFoundError|ImportError|Cannot find module|exec format error|error while loading shared libraries'
      restarts: 1
    explains: {lag: 5m}
    advice: Run the image locally with the pod's arguments.
    examples:
      match: {reason: Error, restarts: 3, text: 'Error: unknown flag: --metrics-addr'}
      no_match: {reason: Error, restarts: 3, text: 'dial tcp 10.96.0.1:443: i/o timeout'}

  - id: memory-error-found
    summary: A sanitizer found a memory error
    verdict: regression
    category: crash
    match: {text: 'AddressSanitizer: (heap|stack|global)-buffer-overflow|UndefinedBehaviorSanitizer: undefined-behavior|MemorySanitizer: use-of-uninitialized'}
    advice: Start from the first frame of the stack that is in your code.
    examples:
      match: '==91==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6020'
      no_match: 'AddressSanitizer failed to allocate 0x1000 bytes'

  - id: endless-recursion
    summary: Code recursed without end
    verdict: regression
    category: crash
    match: {text: 'RecursionError: maximum recursion depth|java\.lang\.StackOverflowError|Maximum call stack size exceeded|has overflowed its stack|stack level too deep'}
    advice: Look for the frames that repeat.
    examples:
      match: 'RangeError: Maximum call stack size exceeded'
      no_match: 'Maximum retries exceeded'

  - id: snapshot-mismatch
    summary: Output differs from its recorded snapshot
    verdict: regression
    category: golden
    match: {text: 'Snapshot name: `|does not match stored snapshot|\d+ snapshots? failed|Snapshot `.*` mismatched|snapshot assertion for .* failed|snapshot was not written|[Ss]napshot (does not match|mismatch)|assert .* == (snapshot|Golden)|VerifyException|ApprovalMismatch'}
    advice: Review the difference, and update the snapshot if it is meant.
    examples:
      match: 'Snapshot name: `Cart renders 1`'
      no_match: 'Screenshot comparison failed: 12 pixels are different'

  - id: recording-mismatch
    summary: The code makes a request that the test has not recorded
    verdict: regression
    category: golden
    match: {text: 'CannotOverwriteExistingCassetteException|VCR::Errors::UnhandledHTTPRequestError|WebMock::NetConnectNotAllowedError|requested interaction not found|Connection refused by Responses'}
    advice: Record or register the request if it is meant.
    examples:
      match: "vcr.errors.CannotOverwriteExistingCassetteException: Can't overwrite existing cassette"
      no_match: 'playing cassette cart.yaml'

  - id: golden-file-mismatch
    summary: Output differs from its golden file
    verdict: regression
    category: golden
    any:
      - text: '(match|differs? from|different from|mismatch (with|in|against)) (the )?golden|[Gg]olden (file|output|fixture)s? .*(mismatch|differ|not match|out of date)|[Rr]un.* (--?update\b|UPDATE_(GOLDEN|SNAPSHOT|EXPECT)\w*=|REFRESH_GOLDEN|--bless)'
      - text: '^--- \S*(golden|expected|/want|testdata|fixture|compare|baseline)\S*[./]\S+.*\n\+\+\+ \S+.*\n@@ '
      - text: 'error: CHECK(-[A-Z]+)?: |^\s*Files (\S+ and \S+ )?differ!?$|/trybuild-\S+/run\.rs:\d+:\d+:\s+\d+ of \d+ tests failed'
      - text: '^\++ diff .*\n--- .*\n\+\+\+ .*\n@@ '
      - text: '^diff --git a/\S+ b/\S+\nindex .*\n--- .*\n\+\+\+ .*\n@@ '
    unless: {text: 'apt-get|[Tt]imed out|deadline exceeded|connection refused'}
    advice: Review the difference, and update the file if it is meant.
    examples:
      match:
        - 'render_test.go:40: output does not match golden file testdata/cart.txt'
        - "--- testdata/cart.yaml\n+++ /tmp/out.yaml\n@@ -1 +1 @@\n-size: 1\n+size: 2"
      no_match: "--- Expected\n+++ Actual\n@@ -1 +1 @@\n-1\n+2"

  - id: error-reworded
    summary: The test provokes a network error on purpose, and its wording is not the one expected
    verdict: regression
    category: assertion
    match:
      text: '(to (contain substring|match error|match regular expression|equal|have (suffix|prefix))\s+<[^>]*>:.*|(?i:expected|want|wanted|regex)( (substring|pattern|message|error))? *: *([''"/].*|[^\n,]*)|, (want|expected) .*|does not contain ".*|(?i:expected|want|wanted|assert) (an? )?(err(or)? )?(message )?(to (contain|be|match) |containing |like )?("([^"\n\\]|\\.)*|''[^''\n]*)|expected: ?<[^>\n]*)(request canceled|deadline exceeded|[Cc]onnection (refused|reset)|i/o timeout|no such host|Timeout exceeded|context canceled|ECONNREFUSED|ENOTFOUND|socket hang up|broken pipe|x509: |tls: b|unexpected EOF|Max retries exceeded|Name or service not known)'
    unless:
      # Whether a provoked error comes at all can be a matter of timing.
      - text: '<nil>|got:? nil|but got no'
      - text: '(?i:expected|want|wanted)( \w+)?:? [^"''\n]*\b(but|got|actual)\b|not in |Expected error:\n|assert ([''"]).* == (''''|""|None)'
    advice: Check the error's type rather than its text, which changes with the toolchain.
    examples:
      match:
        - "Error:      \tError message not equal:\n            \texpected: \"getsockopt: connection refused\"\n            \tactual  : \"connect: connection refused\""
        - 'dial_test.go:20: expected error containing "i/o timeout", got "operation was canceled"'
      no_match:
        - 'dial_test.go:20: want "context deadline exceeded", got <nil>'
        - 'expected "200 OK" but the call gave connection refused'

  - id: error-message-differs
    summary: The test got the error that it provokes, with other words than it expects
    verdict: regression
    category: assertion
    match: {text: 'Error message not equal|Error ".*" does not contain "|Regex pattern .*(did not|does not) match|Expected (substring|pattern|message): .*\n+\s*Received message: |Expecting (throwable )?message( to be)?:|expected \[Function\S*\] to throw .* but .* was thrown|expected \w+(Error|Exception) with .*, got #<|panic did not contain expected string|<\*[\w.]*[eE]rror\w* \| 0x\w+>:(.*\n){1,12}?\s*to match error\n\s*<string>|assert [''"].* (in|==) .*\n.*where .* = str\(\w+(Error|Exception)\(|_test\.go:\d+: (unexpected|wrong|incorrect) error (message|string|text)|_test\.go:\d+: .*(?i:expected|want(ed)?) (\w+ )?err(or)? (text|message|string|containing|matching|to contain|to match)\b|expected: "[^\n]*(invalid|cannot|failed to|unable to|[Ee]rror|must |not allowed|x509: |tls: ).*\n\s*actual  : "[^\n]*(invalid|cannot|failed to|unable to|[Ee]rror|must |not allowed|x509: |tls: )|<string>: .*(invalid|cannot|failed to|unable to|[Ee]rror|must |not allowed|x509: |tls: ).*\n\s*to (equal|contain substring)\n\s*<string>: .*(invalid|cannot|failed to|unable to|[Ee]rror|must |not allowed|x509: |tls: )|E +(AssertionError: )?assert [\x27"].*(invalid|cannot|failed to|unable to|[Ee]rror|must |not allowed|x509: |tls: ).*[\x27"] (in|==) \[?[\x27"].*(invalid|cannot|failed to|unable to|[Ee]rror|must |not allowed|x509: |tls: )'}
    unless: {text: '[Cc]onnection re|ECONN|etcdserver|has been modified|failed calling webhook|deadline exceeded|[Tt]imed out|[Tt]imeout|\bEOF\b|<nil>|got:? nil|but got no|[Uu]navailable|context canceled|closed'}
    advice: Update the expected text if the new wording is meant.
    examples:
      match:
        - "E   AssertionError: Regex pattern did not match.\nE    Regex: 'size must be positive'\nE    Input: 'size must be at least 1'"
        - 'cart_test.go:9: expected error text "size too big" but got: "size out of range"'
        - "Expected\n    <string>: cart: invalid size 0\nto equal\n    <string>: cart: size must be positive"
        - "E   assert 'invalid size' in 'size must be positive'"
      no_match:
        - "Error message not equal:\nexpected: \"denied\"\nactual  : \"etcdserver: leader changed\""
        - 'cart_test.go:9: expected error containing "size too big", got nil'

  - id: doctest-mismatch
    summary: An example in the documentation gives other output than it shows
    verdict: regression
    category: assertion
    match: {text: 'Failed example:\n(.*\n){1,12}?Expected( nothing|:)|DocTestFailure'}
    advice: Update the example, or mend the code.
    examples:
      match: "Failed example:\n    total([1])\nExpected:\n    1\nGot:\n    1.0"
      no_match: "Failed examples:\n\nrspec ./spec/cart_spec.rb:4"
