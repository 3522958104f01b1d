package main

import (
	"encoding/json/v2"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

func TestRun(t *testing.T) {
	directory := t.TempDir()
	o := options{outputPath: filepath.Join(directory, "parameters.json"), databasePaths: []string{filepath.Join(directory, "shop.db")}}
	db, err := store.Open(t.Context(), o.databasePaths[0])
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Add(t.Context(), synthetic.Simulate(synthetic.Projects()[0], 1).Past.Observations...)
	if err = errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}

	t.Run("labels by hindsight", func(t *testing.T) {
		var stdout strings.Builder
		if err := run(t.Context(), o, &stdout); err != nil || !strings.HasPrefix(stdout.String(), "shop.db, fitted\n  flake ") {
			t.Fatalf("error %v, output %q", err, stdout.String())
		}
		text, err := os.ReadFile(o.outputPath)
		var parameters history.Parameters
		if err = errors.Join(err, json.Unmarshal(text, &parameters)); err != nil {
			t.Fatal(err)
		}
		if parameters.Change.Weights["own_streak"] == history.DefaultParameters().Change.Weights["own_streak"] || parameters.Change.Thresholds != history.DefaultParameters().Change.Thresholds {
			t.Errorf("expected new weights and the same thresholds, got %+v", parameters.Change)
		}
	})

	t.Run("invalid label file", func(t *testing.T) {
		if err := os.WriteFile(filepath.Join(directory, "shop.labels.jsonl"), []byte(`{"label":"flake"}`), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := run(t.Context(), o, &strings.Builder{}); err == nil || !strings.Contains(err.Error(), "shop.labels.jsonl:1") {
			t.Errorf("got %v, expected an error that names the line", err)
		}
	})
}
