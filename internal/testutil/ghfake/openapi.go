package ghfake

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// specCache holds each description once, since loading one takes seconds.
var specCache sync.Map // path to func() (*openapi3.T, error)

// validateExchange checks a request, and its reply if that is a success, against the
// description at path. The description leaves out many real errors.
//
// The request must be valid and use no unknown parameter or property. The reply
// may leave properties out, as the fake sends only what a client here reads, but
// those that it has must exist and be valid.
func validateExchange(path string, r route, call Call, status int, body []byte) error {
	load, _ := specCache.LoadOrStore(path, sync.OnceValues(func() (*openapi3.T, error) {
		return openapi3.NewLoader().LoadFromFile(path)
	}))
	spec, err := load.(func() (*openapi3.T, error))()
	if err != nil {
		return err
	}
	item := spec.Paths.Value(r.path)
	if item == nil || item.GetOperation(r.method) == nil {
		return fmt.Errorf("there is no operation %s %s", r.method, r.path)
	}
	found := &routers.Route{Spec: spec, Path: r.path, PathItem: item, Method: r.method, Operation: item.GetOperation(r.method)}
	// A request that the fake rejects as invalid is some test's purpose.
	if status != http.StatusUnprocessableEntity {
		if err := validateRequest(found, call); err != nil {
			return err
		}
	}
	if status >= http.StatusBadRequest {
		return nil
	}
	response := found.Operation.Responses.Status(status)
	if response == nil {
		return fmt.Errorf("status %d is not described", status)
	}
	return validateBody("reply", response.Value.Content, body)
}

func validateRequest(found *routers.Route, call Call) error {
	for name := range call.URL.Query() {
		if found.Operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("there is no parameter %q", name)
		}
	}
	// In two places the description's text allows what its schema does not: a
	// bare array of labels, and a range for "created".
	if strings.HasSuffix(found.Path, "/labels") && bytes.HasPrefix(call.body, []byte("[")) {
		call.body = fmt.Appendf(nil, `{"labels":%s}`, call.body)
	}
	req := call.Clone(call.Context())
	req.Body = io.NopCloser(bytes.NewReader(call.body))
	body := found.Operation.RequestBody
	query := req.URL.Query()
	query.Del("created")
	req.URL.RawQuery = query.Encode()
	err := openapi3filter.ValidateRequest(call.Context(), &openapi3filter.RequestValidationInput{
		Request: req, PathParams: call.params, Route: found,
		Options: &openapi3filter.Options{
			SkipSettingDefaults: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
			ExcludeRequestBody: len(call.body) == 0 && body != nil && !body.Value.Required,
		},
	})
	if err != nil || body == nil {
		return err
	}
	return validateBody("request", body.Value.Content, call.body)
}

func validateBody(name string, content openapi3.Content, body []byte) error {
	media := content.Get("application/json")
	if media == nil || len(body) == 0 {
		return nil
	}
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return validateValue(name, media.Schema.Value, value)
}

// validateValue checks what is present in value, and nothing about what is absent.
func validateValue(location string, schema *openapi3.Schema, value any) error {
	if choices := append(append(openapi3.SchemaRefs{}, schema.OneOf...), schema.AnyOf...); len(choices) > 0 && len(schema.Properties) == 0 {
		var err error
		for _, choice := range choices {
			if err = validateValue(location, choice.Value, value); err == nil {
				break
			}
		}
		return err
	}
	switch value := value.(type) {
	case map[string]any:
		properties := openapi3.Schemas{}
		maps.Copy(properties, schema.Properties)
		for _, part := range schema.AllOf {
			maps.Copy(properties, part.Value.Properties)
		}
		for name, field := range value {
			if properties[name] == nil {
				return fmt.Errorf("%s has no property %q", location, name)
			}
			if err := validateValue(location+"."+name, properties[name].Value, field); err != nil {
				return err
			}
		}
	case []any:
		if schema.Items == nil {
			return fmt.Errorf("%s is no array", location)
		}
		for i, item := range value {
			if err := validateValue(location+"."+strconv.Itoa(i), schema.Items.Value, item); err != nil {
				return err
			}
		}
	default:
		if err := schema.VisitJSON(value); err != nil {
			return fmt.Errorf("%s: %w", location, err)
		}
	}
	return nil
}
