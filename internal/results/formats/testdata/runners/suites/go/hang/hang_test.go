package hang

import (
	"testing"
	"time"
)

func TestQuick(t *testing.T) {}

func TestWait(t *testing.T) { time.Sleep(time.Minute) }
