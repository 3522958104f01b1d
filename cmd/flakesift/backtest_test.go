package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestBacktest(t *testing.T) { testscript.Run(t, newScriptParams(t, "backtest")) }
