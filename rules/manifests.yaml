# Objects, charts and schemas that are rejected as invalid.
rules:
  - id: unknown-field
    summary: An object has a field that its schema does not know, or of another type
    verdict: regression
    category: validation
    match: {text: 'unknown field \\*"|strict decoding error|field not declared in schema|field \S+ not found in type|[Aa]dditional propert(y \S+ is|ies are) not allowed|UnrecognizedPropertyException|Extra inputs are not permitted|cannot unmarshal \w+ into Go struct field|unknown apiVersion: '}
    unless: {text: '(Warning: |KubeAPIWarningLogger\s+|warnings\.go:\d+\] )unknown field'}
    advice: Regenerate the CRDs, and check the field's name and indentation.
    examples:
      match:
        - 'decoding cart.json: json: unknown field "totl"'
        - 'json: cannot unmarshal string into Go struct field Spec.replicas of type int32'
      no_match: 'Warning: unknown field "spec.totl"'

  - id: object-invalid
    summary: The API server refuses an object as invalid
    verdict: regression
    category: validation
    match: {text: 'is invalid: .*(Required value|Invalid value|Unsupported value|Forbidden|Duplicate value|Too long|Too many|Not found)|is invalid: *\n\* |error validating data: (\[?ValidationError|\[?(apiVersion|kind) not set|invalid object|found invalid field)|field is immutable|cannot be handled as a \w+: '}
    unless: {text: 'provided (port|IP) is already allocated|metadata\.(resourceVersion|uid): Invalid|no new finalizers can be added'}
    advice: Apply the manifest with `--dry-run=server`.
    examples:
      match: 'Deployment.apps "cart" is invalid: spec.selector: Required value'
      no_match: 'Service "cart" is invalid: spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated'

  - id: kind-not-served
    summary: The cluster does not serve a kind, API version or runtime that the job uses
    verdict: regression
    category: validation
    match: {text: 'no matches for kind|ensure CRDs are installed first|the server doesn.t have a resource type|no kind \S+ is registered for version|no kind is registered for the type|if kind is a CRD, it should be installed before|could not find the requested resource \((get|post|put|patch) \w+\.[\w.-]+\.\w+[ )]|customresourcedefinitions?\.apiextensions\.k8s\.io \S+ not found|no runtime for \S+ is configured|RuntimeClass \S+ not found'}
    unless: {text: 'metrics\.k8s\.io|unable to handle the request|connection refused|i/o timeout|customresourcedefinition\.apiextensions\.k8s\.io/\S+ created'}
    advice: Install the CRD and wait for it first, or move to an API version that the cluster serves.
    examples:
      match:
        - 'error: resource mapping not found for name: "cart": no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"'
        - 'Failed to create pod sandbox: no runtime for "wasm" is configured'
      no_match:
        - 'No resources found in shop namespace.'
        - "customresourcedefinition.apiextensions.k8s.io/carts.shop.example created\nno matches for kind \"Cart\" in version \"shop.example/v1\""

  - id: admission-denied
    summary: An admission webhook or policy denied a request
    verdict: regression
    category: admission
    match: {text: 'admission webhook \S+ denied the request|ValidatingAdmissionPolicy .* denied request'}
    unless: {text: 'denied the request.*(deadline exceeded|timed out|i/o timeout|connection refused|has been modified|etcdserver|not found)'}
    advice: Read the reason that it gives.
    examples:
      match: 'admission webhook "carts.shop.example" denied the request: spec.size must be positive'
      no_match: 'admission webhook "carts.shop.example" denied the request: listing pods: context deadline exceeded'

  - id: pod-security-denied
    summary: A pod breaks the namespace's security policy
    verdict: regression
    category: admission
    match: {text: 'forbidden: violates PodSecurity|unable to validate against any (security context constraint|pod security policy)|has runAsNonRoot and image (will run as root|has non-numeric user)'}
    advice: Set the pod's security context, or label the namespace.
    examples:
      match: 'pods "probe" is forbidden: violates PodSecurity "baseline:latest": privileged'
      no_match: 'Warning: would violate PodSecurity "restricted:latest": runAsNonRoot != true'

  - id: rbac-denied
    summary: An account lacks a permission that it needs
    verdict: regression
    category: admission
    match: {text: 'forbidden: User \S+ cannot \w+ |attempt(ing)? to grant (RBAC permissions not currently held|extra privileges)|cannot set blockOwnerDeletion if an ownerReference'}
    # An API server that has just started refuses these until its caches fill.
    unless: {text: 'User \\*"(system:(anonymous|node:|kube-|apiserver)|kube-apiserver|kubernetes-admin)'}
    advice: Add the verb to the role, and regenerate the manifests.
    examples:
      match: 'secrets is forbidden: User "system:serviceaccount:shop:cart" cannot list resource "secrets" in API group ""'
      no_match: 'nodes is forbidden: User "system:kube-scheduler" cannot list resource "nodes"'

  - id: credentials-insufficient
    summary: The job's credentials are missing or lack a permission
    verdict: regression
    category: admission
    match: {text: 'Resource not accessible by integration|Input required and not supplied|is not authorized to perform: |Unable to locate credentials|could not find default credentials|Username and password required|InvalidAccessKeyId|AADSTS7000222|does not have authorization to perform action|could not read Username for .https://\S+ terminal prompts disabled|npm (ERR!|error) code (E401|ENEEDAUTH)'}
    advice: Check the job's permissions, and whether pull requests from forks get this secret.
    examples:
      match:
        - '##[error]Input required and not supplied: token'
        - 'npm error code ENEEDAUTH'
      no_match: 'credentials loaded from the environment'

  - id: yaml-malformed
    summary: A YAML file is malformed
    verdict: regression
    category: validation
    match: {text: 'error converting YAML to JSON|yaml: (line \d+: |unmarshal errors)|YAML parse error on|yaml\.(scanner\.Scanner|parser\.Parser)Error|YAMLException: |Invalid workflow file|The workflow is not valid'}
    # A failed download that is piped on is malformed too.
    unless: {text: 'curl: \(|<html|Too Many Requests'}
    advice: Open the file at the line given.
    examples:
      match: 'error converting YAML to JSON: yaml: line 14: did not find expected key'
      no_match: 'applied cart.yaml'

  - id: chart-does-not-render
    summary: A Helm chart or kustomization does not render
    verdict: regression
    category: validation
    match: {text: 'nil pointer evaluating |(parse|execution) error (at|in) \(?\S+/templates/|template: \S+:\d+(:\d+)?: (executing|function \S+ not defined|unexpected)|values don.t meet the specifications of the schema|accumulating resources.*no such file or directory|no (resource )?matches for (Id|strategic merge patch)|failed to find unique target for patch|may not add resource with an already registered id|cannot be mapped to a field in the set of known resources|invalid Kustomization: |must resolve to a file|unable to find one of .kustomization\.yaml'}
    unless: {text: 'https?://'}
    advice: Run `helm template` or `kustomize build`.
    examples:
      match:
        - 'Error: template: cart/templates/svc.yaml:9:14: executing "svc" at <.Values.svc.port>: nil pointer evaluating interface {}.port'
        - 'Error: invalid Kustomization: json: cannot parse patches'
      no_match: 'Error: INSTALLATION FAILED: context deadline exceeded'

  - id: terraform-invalid
    summary: A Terraform configuration is not valid
    verdict: regression
    category: validation
    match: {text: 'Error: (Unsupported (argument|attribute|block type)|Missing required argument|Reference to undeclared|Invalid (reference|resource type|function argument)|No value for required variable)'}
    advice: Run `terraform validate`.
    examples:
      match: 'Error: Unsupported argument'
      no_match: 'Error: waiting for cluster creation: timeout'

  - id: database-schema-mismatch
    summary: A query does not fit the database's schema
    verdict: regression
    category: validation
    match: {text: 'column \S+ (of relation \S+ )?does not exist|no such column: |has no column named|Unknown column .\S+ in |syntax error at or near|You have an error in your SQL syntax|Conflicting migrations detected|Multiple head revisions are present|PendingMigrationError'}
    advice: Add or merge the migration.
    examples:
      match: 'ERROR: column "total" does not exist (SQLSTATE 42703)'
      no_match: 'ERROR: deadlock detected (SQLSTATE 40P01)'
