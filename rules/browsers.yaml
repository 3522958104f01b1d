# Browsers that crashed or would not start. A page that was merely closed, and a
# locator that timed out, are left out.
rules:
  - id: browser-page-crashed
    summary: The browser's page crashed
    verdict: flake
    category: browser
    match: {text: 'Page crashed|page crashed|Target crashed|tab crashed|because of page crash|Renderer process just crashed|browser process just crashed|Browsing context crashed|\[pid=\d+\]\[err\] Received signal (11|7)|Test Runner unexpectedly exited via a \w+ event with signal SIG(SEGV|BUS|TRAP)|(Chrome\w*|Firefox\w*) crashed\.'}
    unless: {text: 'No usable sandbox|error while loading shared libraries'}
    advice: Rerun. If it recurs, give the browser more shared memory, and see whether the page leaks.
    examples:
      match: ['Error: locator.click: Target crashed', 'We detected that the Chromium Renderer process just crashed.']
      no_match:
        - 'Error: page.click: Target page, context or browser has been closed'
        - "page.goto: Page crashed\nNo usable sandbox!"

  - id: browser-disconnected
    summary: The browser went away in the middle of a test
    verdict: flake
    category: browser
    match: {text: 'chrome not reachable|disconnected: (not connected to DevTools|[Uu]nable to (connect to|receive message from) renderer)|because browser has disconnected|session deleted as the browser has closed the connection|Failed to decode response from marionette|browser process closed unexpectedly|Browser closed unexpectedly|Browser connection was closed while running tests|Error communicating with the remote browser\. It may have died|Disconnected.{0,20} reconnect failed before timeout'}
    advice: Rerun.
    examples:
      match:
        - 'WebDriverException: Message: disconnected: not connected to DevTools'
      no_match:
        - 'NoSuchElementException: Message: no such element'
        - '[SEVERE]: Timed out receiving message from renderer: 0.100'

  - id: browser-start-timeout
    summary: The browser did not start in time
    verdict: flake
    category: browser
    match: {text: 'Timed out waiting for the browser to connect|The browser never connected|failed to make a connection to (the Chrome DevTools Protocol|Firefox)|unable to create and start a test page|ha(ve|s) not (been )?captured in \d+ ?ms|failed \d times \(timeout\)\. Giving up|Cypress verification timed out|New session request timed out|while (trying to connect to the browser|waiting for the WS endpoint URL)|browserType\.launch: Timeout \d+ms|websocket url timeout reached'}
    unless: {text: 'error while loading shared libraries|No usable sandbox|Missing X server'}
    advice: Rerun.
    examples:
      match:
        - 'TimeoutError: Timed out after 30000 ms while waiting for the WS endpoint URL to appear in stdout!'
        - 'Cypress failed to make a connection to Firefox.'
        - 'ChromeHeadless have not captured in 60000 ms, killing.'
      no_match: "browserType.launch: Executable doesn't exist at /ms-playwright/chromium/chrome"
