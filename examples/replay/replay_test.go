//go:build cgo

package replay

import (
	"testing"

	"github.com/warren/warren/systems/playtest"
	"github.com/warren/warren/systems/scene"
)

func TestTheWalkEndsBeyondThePortal(t *testing.T) {
	game := playtest.NewDrawn(t, 160, 90, scene.Plugin{Files: []string{"../effects/portal.txt"}})
	game.PlayFile("testdata/walk.txt")
	if game.Feet().X() < 90 {
		t.Errorf("the player is still at %v", game.Feet())
	}
	game.Match("testdata/end.png")
}
