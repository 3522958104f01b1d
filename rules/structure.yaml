# Causes that the parser recognises by their structure, whichever tool printed them.
rules:
  - id: source-diagnostic
    summary: A compiler or linter reports an error in the repository's source
    verdict: regression
    category: compile
    match: {type: ^diagnostic$}
    # What could not be downloaded or written is reported as missing where the source uses it.
    unless: &environment {text: 'https?://\S+/@v/|stream error|[Tt]imed out|i/o timeout|handshake timeout|deadline exceeded|[Cc]onnection (reset|refused|closed)|ECONNRESET|ECONNREFUSED|ETIMEDOUT|EAI_AGAIN|socket hang up|Temporary failure|Could not resolve host|Bad Gateway|Service Unavailable|Gateway Time|Internal Server Error|Too Many Requests|rate limit|o space left|[Oo]ut ?[Oo]f ?[Mm]emory|signal: (9|killed)|Killed signal|SIGKILL|download failed|[Ff]ailed to download|being used by another process|runner-container-hooks'}
    advice: Run the same command on the branch merged with its base.
    examples:
      match:
        - 'lib/cart.ex:14:9: error: undefined variable "total"'
        - "src/Cart.hs:14:9: error: [GHC-88464]\n    Variable not in scope: total"
        - "F401 `os` imported but unused\n --> shop/cart.py:3:8"
      no_match:
        - 'lib/cart.ex:14:9: warning: variable "total" is unused'
        - 'node_modules/left/index.ts:14:9: error: unexpected token'
        - {test: TestCart, text: 'testdata/bad.go:14:9: expected declaration'}

  - id: source-diff
    summary: A formatter or generator changes files that are checked in
    verdict: regression
    category: lint
    match: {type: ^diff$}
    unless: *environment
    advice: Run the same command and commit its changes.
    examples:
      match: "--- cart.tf\n+++ cart.tf\n@@ -1 +1 @@\n-size=1\n+size = 1"
      no_match: "--- cart.tf\n+++ cart.tf\n@@ -1 +1 @@\n-size=1\n+size = 1\nApplying the plan\nError: the apply was interrupted"

  - id: script-bug
    summary: A script ended with a programming error, outside any test
    verdict: regression
    category: crash
    match: {type: ^bug$}
    unless: *environment
    advice: Start from the first frame of the stack that is in your code.
    examples:
      match:
        - "Traceback (most recent call last):\n  File \"release.py\", line 9, in <module>\n    publish(config['tag'])\nKeyError: 'tag'"
        - "TypeError: Cannot read properties of undefined (reading 'map')\n    at main (/src/release.js:9:4)"
      no_match:
        - "Error: 502 Bad Gateway\nTypeError: Cannot read properties of undefined (reading 'map')"
        - "FAIL: test_total (test_cart.CartTest)\nKeyError: 'total'"
