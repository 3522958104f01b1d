package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestRulesScripts(t *testing.T) { testscript.Run(t, newScriptParams(t, "rules")) }
