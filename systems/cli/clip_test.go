package cli_test

import (
	"strings"
	"testing"

	"github.com/warren/warren/systems/cli"
)

// slider is a glTF file whose clip "slide" takes a triangle from z = 0 to z = -6 in 1.2 seconds.
const slider = `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"animations":[{"name":"slide","samplers":[{"input":1,"output":2}],
	"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
	{"bufferView":0,"byteOffset":36,"componentType":5126,"count":2,"type":"SCALAR"},
	{"bufferView":0,"byteOffset":44,"componentType":5126,"count":2,"type":"VEC3"}],
"bufferViews":[{"buffer":0,"byteLength":68}],
"buffers":[{"byteLength":68,"uri":
"data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAJqZmT8AAAAAAAAAAAAAAAAAAAAAAAAAAAAAwMA="}]}`

func TestCheckListsClipsAndMeasuresAPose(t *testing.T) {
	inNewFolder(t, "slider.gltf", slider, "two.txt", "INCLUDE slider.gltf\nINCLUDE slider.gltf at=1,0,0")
	for line, want := range map[string]string{
		"check two.txt --json":                         `"clips":[{"name":"slide","seconds":1.2}]`,
		"check two.txt":                                `clips      "slide" 1.2 s`,
		"check floor.txt --json":                       `"clips":[]`,
		"check two.txt --json --clip slide --time 0.6": `"min":[0,0,-3],"max":[2,1,-3]`,
		"check two.txt --json --clip SLIDE --time 5":   `"min":[0,0,-6],"max":[2,1,-6]`,
	} {
		if got := run(t, cli.Game{}, line); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s in it", line, got, want)
		}
	}
}

func TestAWrongClipOrTimeIsRefused(t *testing.T) {
	inNewFolder(t, "slider.gltf", slider)
	for line, want := range map[string]struct {
		status  int
		message string
	}{
		"check slider.gltf --clip slid":                     {1, `no model has the clip "slid"; did you mean slide?`},
		"check floor.txt --clip slide --json":               {1, `no model has the clip "slide"`},
		"check slider.gltf --time 1":                        {2, "--time needs --clip"},
		"shot slider.gltf -o a.png --clip slide --time NaN": {2, "--time must be a number"},
	} {
		status, _, message := try(cli.Game{}, line)
		if status != want.status || !strings.Contains(message, want.message) {
			t.Errorf("%s: got status %d and %q, want %v", line, status, message, want)
		}
	}
}
