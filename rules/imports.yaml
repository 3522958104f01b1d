# Code that compiles, and fails as soon as it is loaded or called.
rules:
  - id: python-import-error
    summary: A Python module or name cannot be imported
    verdict: regression
    category: import
    match: {text: 'ModuleNotFoundError: |ImportError: |ImportError while (importing|loading)|: No module named |pkg_resources\.(DistributionNotFound|\w*VersionConflict)|PackageNotFoundError: '}
    # What failed to download is missing afterwards.
    unless: &download {text: 'Temporary failure|Read timed out|Connection (reset|timed out)|ECONNRESET|ETIMEDOUT|EAI_AGAIN|TLS handshake timeout|curl: \(\d+\)|o space left|ERR_SOCKET_TIMEOUT|socket hang up|Bad Gateway|Service Unavailable|Gateway Time|Too Many Requests'}
    advice: Compare the installed versions with a green run's, and pin the one that moved.
    examples:
      match: "E   ModuleNotFoundError: No module named 'yaml'"
      no_match:
        - "    with pytest.raises(ImportError):  # ImportError: on purpose\n>       load()\nE       TimeoutError"
        - "HTTP Error 503: Service Unavailable\nModuleNotFoundError: No module named 'attrs'"

  - id: python-api-mismatch
    summary: Python code uses a name, signature or type that does not fit
    verdict: regression
    category: import
    any:
      - text: 'AttributeError: ((partially initialized )?module .\S+ has no attribute|type object .\S+ has no attribute|.\w+. object has no attribute|`\S+` was removed|can.t set attribute|property .* has no setter)'
      - text: 'got an unexpected keyword argument|got multiple values for (keyword )?argument|missing \d+ required (positional|keyword-only) argument|takes (from \d+ to )?\d+ positional arguments? but|NameError: (global )?name .\w+. is not defined|Can.t instantiate abstract class|TypeError: .\w+. object is not (callable|subscriptable)'
      - text: 'TypeError: (unsupported operand type|Object of type \w+ is not JSON serializable|unhashable type|can only concatenate)|AttributeError: <.*> does not have the attribute|Failed: DID NOT WARN'
    unless: {text: 'NoneType. object|operand type.*NoneType|concatenate.*NoneType'}
    advice: Look for a renamed function, or a dependency that moved.
    examples:
      match:
        - "AttributeError: module 'numpy' has no attribute 'float'"
        - "TypeError: connect() got an unexpected keyword argument 'proxies'"
        - 'TypeError: Object of type Decimal is not JSON serializable'
      no_match:
        - "AttributeError: 'NoneType' object has no attribute 'status'"
        - "TypeError: unsupported operand type(s) for +: 'NoneType' and 'int'"

  - id: python-incompatible-packages
    summary: Two installed Python packages do not work together
    verdict: regression
    category: import
    match: {text: 'may indicate binary incompatibility|compiled using NumPy 1\.x cannot be run|Descriptors cannot (not )?be created directly|Detected (incompatible|mismatched) Protobuf|Not supported URL scheme http\+|PydanticImportError|PydanticUserError|PluginValidationError|operator \S+ does not exist'}
    advice: Compare the installed versions with a green run's, and pin the one that moved.
    examples:
      match: 'ValueError: numpy.dtype size changed, may indicate binary incompatibility.'
      no_match: 'ValueError: could not broadcast input array'

  - id: pytest-setup-error
    summary: pytest cannot set up the test as it is written
    verdict: regression
    category: import
    match: {text: 'fixture .\w+. not found|ScopeMismatch: |not found in `markers` configuration|import file mismatch|ERROR: file or directory not found|function uses no argument|Fixture "\w+" called directly'}
    advice: Run `pytest --collect-only`.
    examples:
      match: "E       fixture 'cart' not found"
      no_match: 'ERROR at setup of test_sum'

  - id: deprecation-as-error
    summary: A deprecation warning is treated as an error
    verdict: regression
    category: import
    match: {text: '(^E +|^(ERROR|FAILED) \S+ - )[\w.]*(Deprecation|Future|RemovedIn\w+)Warning: |automatically failed because it uses a deprecated version|The `(set-env|add-path)` command is disabled'}
    advice: Move off the deprecated call, or pin the dependency.
    examples:
      match:
        - 'E   DeprecationWarning: datetime.utcnow() is deprecated'
        - 'ERROR tests/test_cart.py - DeprecationWarning: datetime.utcnow() is deprecated'
      no_match: 'cart.py:9: DeprecationWarning: datetime.utcnow() is deprecated'

  - id: node-module-error
    summary: A JavaScript module cannot be found or loaded
    verdict: regression
    category: import
    match: {text: 'Cannot find (module|package) .|ERR_MODULE_NOT_FOUND|ERR_REQUIRE_ESM|ERR_PACKAGE_PATH_NOT_EXPORTED|ERR_UNKNOWN_FILE_EXTENSION|ERR_UNSUPPORTED_DIR_IMPORT|Cannot use import statement outside a module|does not provide an export named|Jest encountered an unexpected token|require\(\) of ES Module|Could not locate module '}
    unless: *download
    advice: Run the tests on a clean install.
    examples:
      match: "Error: Cannot find module './cart'"
      no_match: 'Cannot find element #cart'

  - id: javascript-api-mismatch
    summary: JavaScript code uses a name that does not exist
    verdict: regression
    category: import
    match: {text: 'ReferenceError: \S+ is not defined|TypeError: .* is not a (function|constructor)|Class extends value undefined|ERR_OSSL_EVP_UNSUPPORTED|Cannot redefine property: |ReferenceError: Cannot access \S+ before initialization|export is defined on the \S+ mock|Assignment to constant variable'}
    # Code that outlives its test finds its globals gone.
    unless: {text: 'environment (was|has been) torn down'}
    advice: Look for a renamed function, or a dependency that moved.
    examples:
      match:
        - 'TypeError: cart.total is not a function'
        - 'TypeError: Cannot redefine property: total'
      no_match: "TypeError: Cannot read properties of null (reading 'click')"

  - id: jvm-linkage-error
    summary: A class or method is missing from the class path, or built for another Java
    verdict: regression
    category: import
    match: {text: 'java\.lang\.(NoSuchMethodError|NoSuchFieldError|NoClassDefFoundError|ClassNotFoundException|AbstractMethodError|IncompatibleClassChangeError|UnsupportedClassVersionError|IllegalAccessError|VerifyError)|InaccessibleObjectException|Unsupported class file major version|invalid (target|source) release|release version \d+ not supported|NoSuchBeanDefinitionException|Mockito cannot mock this class'}
    unless: {text: 'Could not initialize class|OutOfMemoryError'}
    advice: Print the dependency tree, and look for two versions of one library.
    examples:
      match:
        - "java.lang.NoSuchMethodError: 'int shop.Cart.total()'"
        - 'MockitoException: Mockito cannot mock this class: class shop.Cart'
      no_match: 'java.lang.NoClassDefFoundError: Could not initialize class shop.Containers'

  - id: ruby-php-load-error
    summary: Ruby, PHP or Perl code uses a file or name that does not exist
    verdict: regression
    category: import
    match: {text: 'cannot load such file -- |uninitialized constant [A-Z]|undefined local variable or method|Call to undefined (function|method) |Error: Class \S+ not found|Can.t locate \S+\.pm in @INC|wrong number of arguments \(given|undefined method \S+ for (an instance of|#<|class )'}
    unless: *download
    advice: Run the tests on a clean install.
    examples:
      match:
        - 'LoadError: cannot load such file -- cart/total'
        - 'ArgumentError: wrong number of arguments (given 2, expected 1)'
      no_match: "undefined method `total' for nil"

  - id: shared-library-missing
    summary: A program needs a shared library, a sandbox or a processor that the machine lacks
    verdict: regression
    category: import
    match: {text: 'error while loading shared libraries|cannot open shared object file|GLIBC(XX)?_[\d.]+. not found|symbol lookup error|Library not loaded: |[Ee]xec format error|No usable sandbox|Host system is missing dependencies'}
    unless: [*download, {text: 'Could not load dynamic library'}]
    advice: Build on the image that runs the program.
    examples:
      match:
        - "./cartd: /lib/libc.so.6: version `GLIBC_2.34' not found"
        - 'Host system is missing dependencies to run browsers.'
      no_match: 'loading shared libraries took 2s'

  - id: command-missing
    summary: A command is not installed
    verdict: regression
    category: import
    match: {text: ': command not found|sh: (line )?\d+: \S+: not found|executable file not found in|exec: \S+ stat \S+ no such file or directory|is not recognized as (an internal or external command|the name of a cmdlet)|make(\[\d+\])?: \S+: (Command not found|No such file)|Unable to locate executable file|Executable doesn.t exist at|\.sh: (Permission denied|No such file or directory)|: unbound variable|fork/exec \S+: no such file or directory'}
    unless: *download
    advice: Install it in the job, since runner images drop tools.
    examples:
      match:
        - './e2e.sh: line 9: docker-compose: command not found'
        - 'fork/exec /usr/local/kubebuilder/bin/etcd: no such file or directory'
      no_match: "curl: (28) Connection timed out\n./e2e.sh: line 9: kind: command not found"

  - id: tool-configuration-invalid
    summary: A tool does not accept its configuration
    verdict: regression
    category: usage
    match: {text: 'can.t load config: |unknown linters?: |Invalid (configuration object|[Oo]ptions:)|Definition for rule \S+ was not found|Unknown config option: |TOML parse error|TOMLDecodeError|Unknown compiler option|ImproperlyConfigured: |validation errors? for \w*(Settings|Config)\b|Could not resolve placeholder '}
    advice: Compare the tool's version with a green run's, and migrate the configuration.
    examples:
      match: "Error: unknown linters: 'golint', run 'golangci-lint help linters' to see the list"
      no_match: 'loaded config from .golangci.yml'

  - id: unknown-flag
    summary: A program was given a flag, command or target that it does not know
    verdict: regression
    category: usage
    match: {text: 'unknown (shorthand )?flag: |flag provided but not defined|unrecognized (arguments?:|option|command.line option)|[Ee]rror: [Uu]nknown (option|command|argument)|[Nn]o such option:? -|Unrecognized (VM )?option|error: (unexpected argument|Found argument) .-|invalid option -- |: bad option: -|unrecognized feature gate: \w+"?$|required flag\(s\) .* not set|error: argument \S+ invalid choice: |for "--feature-gates" flag: |error: (no (bin|test|bench|example) target named `|package ID specification `[^`]+` did not match|unknown `-Z` flag)'}
    unless: {text: '^W\d{4} .*unrecognized feature gate'}
    advice: Compare the program's version with a green run's.
    examples:
      match:
        - 'Error: unknown flag: --short'
        - 'error: no bench target named `checkout`'
        - "cart: error: argument mode: invalid choice: 'fast' (choose from 'full')"
      no_match: 'status: unknown'

  - id: call-not-served
    summary: A gRPC server does not have the method that was called, or refuses a message of that size
    verdict: regression
    category: usage
    match: {text: 'code = Unimplemented desc = unknown (service|method)|grpc: (received|trying to send) message larger than max'}
    advice: Compare the versions of client and server with a green run.
    examples:
      match: 'rpc error: code = Unimplemented desc = unknown service runtime.v1alpha2.RuntimeService'
      no_match: 'rpc error: code = Unavailable desc = connection refused'
