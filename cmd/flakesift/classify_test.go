package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestClassify(t *testing.T) { testscript.Run(t, newScriptParams(t, "classify")) }
