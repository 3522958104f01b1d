package redact

import (
	"encoding/base64"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

// These values are made up. They are joined to real prefixes only at run time,
// so that secret scanners do not report this package.
const (
	testToken    = "q7Wm2Xc9Lp4Rt8Yb3Nv6Hd1Fg5Js0KzAeUiO"
	testPassword = "Walnut582qx"
)

// expandCase returns a case's input and its expected redaction.
func expandCase(marked string) (input, expected string) {
	expand := strings.NewReplacer("«", "", "»", "", "§", testToken, "¶", testPassword).Replace
	expected = marked
	for strings.Contains(expected, "«") {
		before, rest, _ := strings.Cut(expected, "«")
		_, after, _ := strings.Cut(rest, "»")
		expected = before + Mask + after
	}
	return expand(marked), expand(expected)
}

func TestText(t *testing.T) {
	for _, marked := range slices.Concat(credentialCases, ordinaryCases) {
		t.Run(marked, func(t *testing.T) {
			input, expected := expandCase(marked)
			if actual := Text(input); actual != expected {
				t.Errorf("Text(%q)\n  actual %q\nexpected %q", input, actual, expected)
			}
		})
	}
}

func TestStream_MatchesText(t *testing.T) {
	for _, marked := range slices.Concat(credentialCases, ordinaryCases) {
		// These can only be recognised from a later line.
		if strings.HasPrefix(marked, "- value:") || strings.HasPrefix(marked, "apiVersion: v1\ndata:") || strings.HasPrefix(marked, "«§»\n«aB3d»") {
			continue
		}
		t.Run(marked, func(t *testing.T) {
			input, expected := expandCase(marked)
			stream := New(nil).NewStream()
			lines := strings.Split(input, "\n")
			for i, line := range lines {
				lines[i] = stream.Text(line)
			}
			if actual := strings.Join(lines, "\n"); actual != expected {
				t.Errorf("  actual %q\nexpected %q", actual, expected)
			}
		})
	}
}

func TestWindow_UsesHiddenLines(t *testing.T) {
	before, text, after := Window([]string{"env:", "- name: DB_PASSWORD", "  value: hunter", "a", "b"}, "- name: API_TOKEN", []string{"  value: abcdef"})
	actual := slices.Concat(before, []string{text}, after)
	expected := []string{"  value: " + Mask, "a", "b", "- name: API_TOKEN", "  value: " + Mask}
	if !slices.Equal(actual, expected) {
		t.Errorf("Window returned %q, expected %q", actual, expected)
	}
}

func TestWindow_OmitsBlockWithoutHeader(t *testing.T) {
	for name, c := range map[string]struct{ before, expected []string }{
		"mapping":      {[]string{"  a: one", "  b: two words", "done"}, []string{"done"}},
		"block scalar": {[]string{"01:02:03   one", "01:02:04   two"}, []string{}},
		"with header":  {[]string{"spec:", "  a: one"}, []string{"spec:", "  a: one"}},
		"stack trace":  {[]string{"    at a.B.c(B.java:1)"}, []string{"    at a.B.c(B.java:1)"}},
	} {
		t.Run(name, func(t *testing.T) {
			if actual, _, _ := Window(c.before, "error", nil); !slices.Equal(actual, c.expected) {
				t.Errorf("Window returned the lines %q, expected %q", actual, c.expected)
			}
		})
	}
}

func TestRedactor_MasksEnvironmentValues(t *testing.T) {
	const hexToken = "0a1b2c3d4e5f60718293a4b5c6d7e8f9"
	redactor := New([]string{
		"DEPLOY_TOKEN=" + hexToken, "INPUT_ADMIN-PASSWORD=plain words/here", "DATABASE_URL=postgres://app:tangerine@db.example/app",
		"SIGNING_KEY=first-line\nsecond-line\n", "POSTGRES_PASSWORD=postgres", "HOME=/home/runner", "TOKEN_FILE=/run/token", "USE_AUTH=true",
		"GITHUB_SHA=9f2c41d07be3a5586c1d4e90ab72f3c8d15e6a04",
	})
	for name, marked := range map[string]string{
		"verbatim":           "got «" + hexToken + "» back",
		"truncated":          "'«" + hexToken[:14] + "»...«" + hexToken[19:] + "»'",
		"before an ellipsis": "got «plain wo»… and … «ds/here»",
		"URL-encoded":        "q=«" + url.PathEscape("plain words/here") + "»&a=1",
		"base64":             "body «" + base64.StdEncoding.EncodeToString([]byte("say plain words/here now")) + "» sent",
		"password of a URL":  "«tangerine» was rejected by db.example",
		"multi-line value":   "a «first-line»\nb «second-line»",
		"ordinary values":    "postgres in /home/runner read /run/token at 9f2c41d07be3a5586c1d4e90ab72f3c8d15e6a04: true",
	} {
		t.Run(name, func(t *testing.T) {
			input, expected := expandCase(marked)
			if actual := redactor.Text(input); actual != expected {
				t.Errorf("Text(%q) = %q, expected %q", input, actual, expected)
			}
			if Text(input) != input {
				t.Errorf("Text(%q) is masked without the environment, so the case tests nothing", input)
			}
		})
	}
}

func TestValue_CopiesOnWrite(t *testing.T) {
	type embedded struct{ Message string }
	type node struct {
		embedded
		Lines    []string
		Children []*node
		Fields   map[string]any
		Exempt   string `redact:"-"`
	}
	build := func(value string) node {
		child := &node{embedded: embedded{"password=" + value}}
		return node{
			Lines: []string{"name: DB_PASSWORD", "value: " + value}, Children: []*node{child, child, nil},
			Fields: map[string]any{"a": "token=" + value, "b": 1}, Exempt: "token=hunter",
		}
	}
	original := build("hunter")
	document := original
	New(nil).Value(&document)
	if !reflect.DeepEqual(document, build(Mask)) || document.Children[0] != document.Children[1] {
		t.Errorf("Value produced %+v, expected every credential masked and one shared child", document)
	}
	if !reflect.DeepEqual(original, build("hunter")) {
		t.Errorf("Value modified shared data: %+v", original)
	}
}

// checkInvariants verifies that Text is idempotent and preserves the line count.
func checkInvariants(t interface{ Errorf(string, ...any) }, text string) {
	once := Text(text)
	if twice := Text(once); twice != once {
		t.Errorf("Text(%q) = %q, and a second call returned %q", text, once, twice)
	}
	if strings.Count(once, "\n") != strings.Count(text, "\n") {
		t.Errorf("Text(%q) = %q, which has another line count", text, once)
	}
}

func TestText_MasksAmongOtherLines(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		cases := rapid.SliceOfN(rapid.SampledFrom(slices.Concat(credentialCases, ordinaryCases[:20])), 1, 6).Draw(t, "cases")
		input, _ := expandCase(strings.Join(cases, "\nnext step\n"))
		checkInvariants(t, input)
		if actual := Text(input); strings.Contains(actual, testToken) || strings.Contains(actual, testPassword) || strings.Contains(actual, "hunter") {
			t.Errorf("Text(%q) = %q, which has a credential", input, actual)
		}
	})
}

func FuzzText(f *testing.F) {
	for _, marked := range slices.Concat(credentialCases, ordinaryCases) {
		input, _ := expandCase(marked)
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkInvariants(t, text)
		stream := New(nil).NewStream()
		for line := range strings.Lines(text) {
			stream.Text(line)
		}
	})
}

func BenchmarkText(b *testing.B) {
	text := `{"level":"info","ts":"2026-03-01T10:00:00Z","msg":"Reconciling","namespace":"shop","secretName":"tls","url":"https://api.example/v1"}`
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Text(text)
	}
}

// BenchmarkText_RepeatedTriggers shows that the cost per byte is bounded on any text.
func BenchmarkText_RepeatedTriggers(b *testing.B) {
	for _, trigger := range []string{
		"://a", "curl -u ", "sk-", "key", "token:", "token:\n ", "-----BEGIN PRIVATE" + " KEY-----", "data:{", "data:\n", "name: token\n", "--token ", "-a,\n -a,\n", `\\`, "auth(",
	} {
		text := strings.Repeat(trigger, 200_000/len(trigger))
		b.Run(trigger, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}
