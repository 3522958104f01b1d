package setup

import (
	"fmt"
	"os"
	"testing"
)

func TestMain(*testing.M) {
	fmt.Println("cannot open the fixtures")
	os.Exit(1)
}
