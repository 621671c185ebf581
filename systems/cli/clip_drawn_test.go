//go:build cgo

package cli_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/warren/warren/systems/cli"
)

func TestShotDrawsAModelWhereItsClipPutsIt(t *testing.T) {
	inNewFolder(t, "slider.gltf", slider,
		"near.txt", floor+"INCLUDE slider.gltf play=slide", "far.txt", floor+"INCLUDE slider.gltf at=0,0,-6",
		"view.path", "0.3 0.5 2 0 0")
	shoot := func(arguments string) []byte {
		run(t, cli.Game{}, "shot --size 64x48 --path view.path -o shots "+arguments)
		picture, err := os.ReadFile("shots/0000.png")
		if err != nil {
			t.Fatal(err)
		}
		return picture
	}
	far := shoot("far.txt")
	if bytes.Equal(shoot("near.txt"), far) {
		t.Fatal("the model looks the same in both places")
	}
	if !bytes.Equal(shoot("near.txt --clip slide --time 7"), far) {
		t.Error("the model at the end of its clip does not look like one that was placed there")
	}
}
