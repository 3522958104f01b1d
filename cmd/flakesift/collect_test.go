package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestCollect(t *testing.T) { testscript.Run(t, newScriptParams(t, "collect")) }
