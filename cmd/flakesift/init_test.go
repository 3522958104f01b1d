package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestInit(t *testing.T) { testscript.Run(t, newScriptParams(t, "init")) }
