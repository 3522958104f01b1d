package kube

import (
	"encoding/json/jsontext"
	"strings"
	"testing"

	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"

	"github.com/flakesift/flakesift/internal/ci"
)

func BenchmarkEventList(b *testing.B) {
	const size = 5 << 20
	small := readFixture(b, "events.yaml")
	items := small[strings.Index(small, "- action"):strings.Index(small, "kind: EventList")]
	list := strings.Replace(small, items, strings.Repeat(items, size/len(items)), 1)
	indented := jsontext.Value(convertToJSON(b, list))
	if err := indented.Indent(jsontext.WithIndent("    ")); err != nil {
		b.Fatal(err)
	}
	for _, notation := range [][2]string{{"YAML", list}, {"JSON", string(indented)}, {"flat", flatten(list)}} {
		content := notation[1]
		b.Run(notation[0], func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			reader := Detect([]byte(content[:64<<10]))
			for b.Loop() {
				if err := reader(strings.NewReader(content), Output{File: "f", Inventory: new(Inventory), Emit: func(*ci.Record) {}}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("item by item into a struct with go.yaml.in/yaml/v2", func(b *testing.B) {
		b.SetBytes(int64(len(list)))
		for b.Loop() {
			for item := range strings.SplitSeq(strings.Repeat(items, size/len(items))[len("- "):], "\n- ") {
				var event struct{ Reason, Message string }
				if err := yamlv2.Unmarshal([]byte("  "+item), &event); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
	b.Run("whole with sigs.k8s.io/yaml", func(b *testing.B) {
		b.SetBytes(int64(len(list)))
		for b.Loop() {
			if _, err := yaml.YAMLToJSON([]byte(list)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkOrdinaryLog(b *testing.B) {
	lines := []byte(strings.Repeat(jobLogPrefix+`{"level":"info","msg":"Reconciled","namespace":"shop","name":"cart"}`+"\n", 300))
	b.Run("Detect", func(b *testing.B) {
		for b.Loop() {
			Detect(lines)
			IsManifest(lines)
		}
	})
	b.Run("Feed", func(b *testing.B) {
		b.SetBytes(int64(len(lines)))
		tables := NewTableReader(Output{File: "f", Emit: func(*ci.Record) {}})
		for b.Loop() {
			tables.Feed(lines, 1)
		}
	})
}
