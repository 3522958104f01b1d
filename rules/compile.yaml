# Code that does not compile, link or type-check.
rules:
  - id: go-compile-error
    summary: Go code does not compile
    verdict: regression
    category: compile
    any:
      - text: '\.go:\d+(:\d+)?: (undefined: |cannot (use|convert|assign|infer|range|refer)|syntax error|declared (and|but) not used|imported and not used|missing return|invalid operation|assignment mismatch|unknown field|(not enough|too many) (arguments|return values)|no new variables|impossible type|duplicate (case|key|field)|use of internal package|non-name )'
      - text: '\.go:\d+(:\d+)?: .*( undefined \(type | imported (as \w+ )?and not used|declared (and|but) not used|redeclared in this block|does not implement |is not a type|requires go1\.\d+ or later|\(typecheck\))'
      - text: 'import cycle not allowed|build constraints exclude all Go files'
    unless: {text: 'https?://\S+/@v/'}
    advice: Run `go vet ./...` on the branch merged with its base.
    examples:
      match: ['store/db.go:31:2: undefined: openPool', 'cart.go:9:4: c.Sum undefined (type *Cart has no field or method Sum)']
      no_match:
        - 'db_test.go:31: got 2, want 3'
        - "a.go:3:2: could not import lib.example/a (Get \"https://proxy.example/a/@v/v1.zip\": EOF)\na.go:9:2: undefined: a (typecheck)"

  - id: go-build-failed
    summary: A Go test package does not build
    verdict: regression
    category: compile
    match: {text: ['\[build failed\]', '\.go:\d+:\d+: ']}
    unless: {text: 'https?://|signal: killed|o space left|cannot allocate|could not import'}
    advice: Run `go vet ./...` on the branch merged with its base.
    examples:
      match: "# shop/cart\ncart/sum_test.go:12:2: fmt.Errorf format %d has arg name of wrong type string\nFAIL\tshop/cart [build failed]"
      no_match: "compile: signal: killed\nFAIL\tshop/cart [build failed]"

  - id: rust-compile-error
    summary: Rust code does not compile, or fails its lints
    verdict: regression
    category: compile
    match: {text: 'error\[E\d{4}\]|could not compile `[^`]+`.* due to (\d+ )?previous error|error: aborting due to'}
    unless: {text: 'SIGKILL|signal:? 9\b|o space left|out of memory|[Cc]annot allocate memory|component download failed'}
    advice: Run `cargo clippy --all-targets`.
    examples:
      match: 'error[E0308]: mismatched types'
      no_match:
        - 'error: could not compile `cart` (signal: 9, SIGKILL: kill)'
        - "error: linking with `cc` failed\n  = note: collect2: fatal error: ld terminated with signal 9 [Killed]\nerror: aborting due to previous error"
        - "error: component download failed for rust-std\nerror[E0463]: can't find crate for `core`"

  - id: java-compile-error
    summary: Java code does not compile
    verdict: regression
    category: compile
    match: {text: 'COMPILATION ERROR|Compilation failure\b|Compilation failed; see the compiler|\.java:\d+: error: |\.java:\[\d+,\d+\] (error|cannot find symbol|incompatible types|package \S+ does not exist)|Unresolved compilation problem'}
    unless: {text: 'OutOfMemoryError|o space left|error in opening zip|zip END header'}
    advice: Build the branch merged with its base.
    examples:
      match: 'src/main/java/shop/Cart.java:14: error: cannot find symbol'
      no_match: 'at shop.Cart.sum(Cart.java:14)'

  - id: kotlin-scala-compile-error
    summary: Kotlin or Scala code does not compile
    verdict: regression
    category: compile
    match: {text: '^e: file://\S+\.kts?:\d+|^e: \S+\.kt: \(\d+, |Unresolved reference|Compilation error\. See log|\.scala:\d+(:\d+)?: (not found|type mismatch|value \S+ is not a member)|\(\S*[cC]ompile(Incremental)?\) Compilation failed'}
    advice: Build the branch merged with its base.
    examples:
      match: "e: file:///src/Cart.kt:14:9 Unresolved reference 'total'."
      no_match: 'w: file:///src/Cart.kt:14:9 Variable is never used'

  - id: c-compile-error
    summary: C, C++, Objective-C or Swift code does not compile
    verdict: regression
    category: compile
    match: {text: '\.(c|cc|cpp|cxx|cu|h|hh|hpp|m|mm|swift):\d+:\d+: (fatal )?error: |\): (fatal )?error C\d{4}|all warnings being treated as errors'}
    unless: {text: 'Killed signal|o space left|out of heap space|Input/output error'}
    advice: Build with the compiler and flags that CI uses.
    examples:
      match: "src/cart.cc:14:9: error: 'total' was not declared in this scope"
      no_match: 'c++: fatal error: Killed signal terminated program cc1plus'

  - id: link-error
    summary: A program does not link
    verdict: regression
    category: compile
    match: {text: 'undefined reference to |Undefined symbols for architecture|ld(\.lld)?: (error: (undefined|duplicate) symbol|cannot find -l|library (\S+ )?not found)|error LNK(2001|2005|2019)|multiple definition of '}
    advice: Look for a source file or library that the build no longer lists.
    examples:
      match: "cart.o: undefined reference to `total(int)'"
      no_match: 'collect2: fatal error: ld terminated with signal 9 [Killed]'

  - id: dotnet-compile-error
    summary: .NET code does not compile
    verdict: regression
    category: compile
    match: {text: ': error (CS|FS|BC|CA|SA|IDE|NETSDK)\d{4}'}
    unless: {text: 'being used by another process'}
    advice: Run `dotnet build`.
    examples:
      match: "Cart.cs(14,9): error CS0103: The name 'total' does not exist in the current context"
      no_match: 'Cart.cs(14,9): warning CS0168: The variable is never used'

  - id: typescript-error
    summary: TypeScript code does not type-check
    verdict: regression
    category: compile
    match: {text: 'error:? TS\d{4,5}|\bTS\d{4,5}: (Cannot|Property|Type|Argument|Module)|^Type error: '}
    # A package that could not be downloaded is missing where the source imports it.
    unless: {text: 'npm (ERR!|error) (code E(CONNRESET|TIMEDOUT|AI_AGAIN|50[0234])|network)|ERR_PNPM_(META_)?FETCH|ESOCKETTIMEDOUT'}
    advice: Run `tsc --noEmit`.
    examples:
      match: "src/cart.ts(14,9): error TS2339: Property 'total' does not exist on type 'Cart'."
      no_match: 'TypeError: fetch failed'

  - id: python-type-check
    summary: Python code does not type-check
    verdict: regression
    category: compile
    match: {text: '\.pyi?:\d+(:\d+)?(:| -) error: |Found \d+ errors? in \d+ files? \((checked|errors prevented)'}
    advice: Run the type checker at the version that CI pins.
    examples:
      match: 'shop/cart.py:14: error: Incompatible return value type  [return-value]'
      no_match: 'shop/cart.py:14: in total'

  - id: syntax-error
    summary: A source file has a syntax error, or syntax that this runtime lacks
    verdict: regression
    category: compile
    any:
      - text: 'SyntaxError: (invalid (syntax|\w+ literal|character)|f-string|unterminated|unmatched|expected .:|Missing parentheses|EOL while|future feature|Unexpected (token|identifier|reserved word)|Invalid or unexpected token|missing \) after|Identifier .* has already been declared|\S+\.[jt]sx?: )|IndentationError: |TabError: '
      - text: 'syntax error near unexpected token|PHP Parse error|\.rb:\d+: syntax error|\*\* \(CompileError\)'
    # JSON.parse says the same of a proxy's error page.
    unless: {text: 'in JSON|not valid JSON|JSON\.parse|<!DOCTYPE|<html'}
    advice: Run the file with the runtime's version that CI uses.
    examples:
      match: ['IndentationError: unexpected indent', "SyntaxError: Unexpected token '?'"]
      no_match:
        - "SyntaxError: Unexpected token '<', \"<html>\" is not valid JSON"
        - "./kind: line 1: syntax error near unexpected token `newline'\n./kind: line 1: `<!DOCTYPE html>'"

  - id: bundler-error
    summary: The front-end build cannot resolve or parse a module
    verdict: regression
    category: compile
    match: {text: 'Module not found: (Error: )?Can.t resolve|Module parse failed|[Ff]ailed to resolve import|\[ERROR\] Could not resolve "|is not exported (by|from) |Transform failed with \d+ error|RollupError: |Module build failed \(from|^Failed to compile\.$|Treating warnings as errors because process\.env\.CI|SassError: |\[vite[:\w-]*\] (Rollup failed|Could not (load|resolve))|Parsing error: '}
    unless: {text: '[Tt]imed out|ECONNRESET|ETIMEDOUT|EAI_AGAIN|socket hang up|fetch failed|Failed to fetch|heap out of memory'}
    advice: Run the production build on a clean install.
    examples:
      match: "Module not found: Error: Can't resolve './Cart' in '/src'"
      no_match: 'Could not resolve host: files.example'

  - id: build-definition-error
    summary: The build's own definition is wrong
    verdict: regression
    category: compile
    match: {text: 'No rule to make target|\*\*\* missing separator|CMake Error at \S+ \((find_package|add_\w+|target_\w+|include|cmake_minimum_required)\)|ninja: error: .*missing and no known rule|CMake Error at \S*CMakeLists\.txt:\d+|CMake Error: (The source directory|CMake can not determine|Could not find CMAKE)|meson\.build:\d+:\d+: ERROR: |The project \S+ \(\S+pom\.xml\) has \d+ error|Unknown lifecycle phase|: error MSB(40\d\d|3202|3644)|Could not compile (build|settings) file|Script compilation errors?:|ERROR: .*no such target .|Task .\S+. not found in (root )?project|Missing script: |configure: error: |Non-parseable POM|Could not (find method|get unknown property) |was not found in the pkg-config search path|an artifact with this name already exists|error: the path "\S+" does not exist|detected dubious ownership in repository'}
    unless: {text: '[Tt]imed out|[Tt]imeout was reached|Could not resolve host|[Ff]ailed to (download|clone)|download failed|Connection reset|o space left'}
    advice: Run the same target in a clean checkout.
    examples:
      match:
        - "make: *** No rule to make target 'e2e'.  Stop."
        - 'error: the path "config/cart.yaml" does not exist'
      no_match: 'make: *** [Makefile:9: e2e] Error 1'

  - id: dockerfile-error
    summary: A Dockerfile is malformed, or copies a file that is not there
    verdict: regression
    category: compile
    match: {text: '[Dd]ockerfile parse error|COPY failed: (file not found|stat |no source files)|failed to (compute cache key|calculate checksum).*": not found|failed to read dockerfile: open|target stage \S+ could not be found'}
    advice: Check the path against the build context and .dockerignore.
    examples:
      match: 'ERROR: failed to compute cache key: "/bin/cartd": not found'
      no_match: 'ERROR: failed to compute cache key: unexpected EOF'
