package ghfake

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Call is a request as a route's handler sees it. The Hub is locked meanwhile.
type Call struct {
	*http.Request
	body   []byte
	params map[string]string
}

// Param returns the path segment that stood for {name}.
func (c Call) Param(name string) string { return c.params[name] }

// ID returns a numeric path segment, or 0.
func (c Call) ID(name string) int64 {
	id, _ := strconv.ParseInt(c.params[name], 10, 64)
	return id
}

// Decode reads the JSON body, and reports whether it could.
func (c Call) Decode(into any) bool {
	return json.Unmarshal(c.body, into, json.MatchCaseInsensitiveNames(true)) == nil
}

// Reply is a handler's answer. Body is sent as it is if it is a []byte, and else as JSON.
type Reply struct {
	Status int
	Body   any
	Header http.Header
}

// Refuse returns an error reply in GitHub's form.
func Refuse(status int, message string) Reply {
	return Reply{Status: status, Body: struct {
		Message string `json:"message"`
	}{message}}
}

func ok(body any) Reply      { return Reply{Status: http.StatusOK, Body: body} }
func created(body any) Reply { return Reply{Status: http.StatusCreated, Body: body} }
func notFound() Reply        { return Refuse(http.StatusNotFound, "Not Found") }
func invalid() Reply         { return Refuse(http.StatusUnprocessableEntity, "Validation Failed") }
func forbidden() Reply {
	return Refuse(http.StatusForbidden, "Resource not accessible by integration")
}

type route struct {
	method, path, permission string
	handle                   func(Call) Reply
}

// Handle adds a route, which outranks the earlier ones. pattern is spelled as in
// the OpenAPI description: "GET /repos/{owner}/{repo}/labels/{name}". permission
// is what the token needs, such as "issues: read", or empty.
func (h *Hub) Handle(pattern, permission string, handle func(Call) Reply) {
	method, path, _ := strings.Cut(pattern, " ")
	h.routes = append(h.routes, route{method, path, permission, handle})
}

// handle adds a route under the repository.
func (h *Hub) handle(method, path, permission string, handle func(Call) Reply) {
	h.Handle(method+" "+repoRoute+path, permission, handle)
}

func (r route) match(req *http.Request) (map[string]string, bool) {
	expected, actual := strings.Split(apiRoot+r.path, "/"), strings.Split(req.URL.EscapedPath(), "/")
	if strings.HasSuffix(r.path, "{path}") && len(actual) > len(expected) {
		actual = append(actual[:len(expected)-1], strings.Join(actual[len(expected)-1:], "/"))
	}
	if r.method != req.Method || len(expected) != len(actual) {
		return nil, false
	}
	params := map[string]string{}
	for i, part := range expected {
		if strings.HasPrefix(part, "{") {
			params[strings.Trim(part, "{}")], _ = url.PathUnescape(actual[i])
		} else if part != actual[i] {
			return nil, false
		}
	}
	return params, params["repo"] == "" || strings.EqualFold(params["owner"]+"/"+params["repo"], Repo)
}

// Fault makes requests fail.
type Fault struct {
	// Method and Path choose the requests: those whose path contains Path. Empty is any.
	Method, Path string
	// Blob chooses downloads instead of API requests.
	Blob    bool
	Status  int
	Message string
	Header  http.Header
	// Times is how many requests fail. 0 is one, and a negative number is all.
	Times int
	// Applied lets the request take effect first, as when a gateway loses the reply.
	Applied bool
}

// Fail queues a fault.
func (h *Hub) Fail(fault Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	fault.Times = cmp.Or(fault.Times, 1)
	h.faults = append(h.faults, &fault)
}

func (h *Hub) serveAPI(w http.ResponseWriter, req *http.Request) {
	h.serve(w, req, false, h.dispatch)
}

func (h *Hub) serveBlob(w http.ResponseWriter, req *http.Request) {
	if req.Header.Get("Authorization") != "" {
		h.t.Errorf("the token followed a redirect to %s", req.URL.Path)
	}
	h.serve(w, req, true, h.getBlob)
}

func (h *Hub) serve(w http.ResponseWriter, req *http.Request, blob bool, answer func(Call) Reply) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return
	}
	seen := Request{
		Method: req.Method, Path: strings.TrimPrefix(req.URL.Path, apiRoot+"/repos/"+Repo+"/"), Query: req.URL.RawQuery,
		Blob: blob, Authorized: req.Header.Get("Authorization") != "", Range: req.Header.Get("Range"),
	}
	h.mu.Lock()
	h.requests = append(h.requests, seen)
	fault := find(h.faults, func(f *Fault) bool {
		return f.Times != 0 && f.Blob == blob && (f.Method == "" || f.Method == req.Method) && strings.Contains(seen.Path, f.Path)
	})
	var reply Reply
	if fault == nil || fault.Applied {
		reply = answer(Call{Request: req, body: body})
	}
	if fault != nil {
		fault.Times--
		reply = Refuse(fault.Status, cmp.Or(fault.Message, http.StatusText(fault.Status)))
		reply.Header = fault.Header
	}
	data, latency := h.encode(&reply), h.Latency
	h.mu.Unlock()

	time.Sleep(latency)
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(reply.Status)
	_, _ = w.Write(data) // a client may hang up
}

func (h *Hub) encode(reply *Reply) []byte {
	if data, raw := reply.Body.([]byte); raw || reply.Body == nil {
		return data
	}
	data, err := json.Marshal(reply.Body)
	if err != nil {
		h.t.Error(err)
	}
	header := http.Header{"Content-Type": {"application/json; charset=utf-8"}}
	maps.Copy(header, reply.Header)
	reply.Header = header
	return data
}

func (h *Hub) dispatch(call Call) Reply {
	for _, r := range slices.Backward(h.routes) {
		params, found := r.match(call.Request)
		if !found {
			continue
		}
		call.params = params
		var reply Reply
		switch request := call.Header.Get("Authorization"); {
		case request == "":
			reply = notFound()
		case request != "Bearer "+Token:
			reply = Refuse(http.StatusUnauthorized, "Bad credentials")
		case !h.hasPermission(r.permission):
			reply = forbidden()
		default:
			reply = r.handle(call)
		}
		if h.specPath != "" {
			if err := validateExchange(h.specPath, r, call, reply.Status, h.encode(&reply)); err != nil {
				h.t.Errorf("%s %s departs from the OpenAPI description: %v", call.Method, call.URL, err)
			}
		}
		return reply
	}
	return notFound()
}

func (h *Hub) hasPermission(permission string) bool {
	scope, level, _ := strings.Cut(permission, ": ")
	if permission == "" {
		return true
	}
	if h.ReadOnly && level == "write" || slices.Contains(h.Denied, permission) {
		return false
	}
	return h.Granted == nil || slices.Contains(h.Granted, permission) || slices.Contains(h.Granted, scope+": write")
}

// Page answers with the page of items that the call asks for. wrap puts them in
// their envelope; without one they are sent as an array.
func Page[T any](call Call, items []T, wrap func(total int, page []T) any) Reply {
	const defaultPageSize, maxCount = 30, 100
	query := call.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	number, _ := strconv.Atoi(query.Get("page"))
	size, number = min(cmp.Or(size, defaultPageSize), maxCount), max(number, 1)
	page := append([]T{}, items[min((number-1)*size, len(items)):min(number*size, len(items))]...)
	reply := ok(page)
	if wrap != nil {
		reply.Body = wrap(len(items), page)
	}
	if number*size < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		reply.Header = http.Header{"Link": {fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, call.Host, call.URL.Path, query.Encode())}}
	}
	return reply
}

// matchesFilter reports whether a listing's filter, if it is given, equals value.
func matchesFilter(call Call, filter, value string) bool {
	expected := call.URL.Query().Get(filter)
	return expected == "" || expected == value
}
