//go:build cgo

package culling_test

import (
	"os"
	"testing"

	"github.com/warren/warren/systems/playtest"
)

func TestMain(m *testing.M) { os.Exit(playtest.RunInBothQualities(m)) }
