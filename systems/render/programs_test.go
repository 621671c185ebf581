//go:build cgo

package render

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/warren/warren/engine/mesh"
)

// dependent lists the features that mean nothing without another.
var dependent = map[features]features{decode: lit, lamps: lit, spots: lamps, glossy: lit, cutOut: textured, glowing: tinted}

// stages holds, for each shader, the features that its source asks about.
var stages = map[string]features{
	"vert": instanced | clipped | lit | displaced,
	"frag": textured | tinted | cutOut | painted | foggy | lit | decode | lamps | spots | glossy | glowing | sky | shaded,
}

// TestEveryVariantIsValidGLSL asks Khronos's own compiler, since Mesa forgives what other drivers do not.
func TestEveryVariantIsValidGLSL(t *testing.T) {
	folder, files := t.TempDir(), []string{}
	for stage, asked := range stages {
		for f := features(0); f < 2*flat; f++ {
			pointless := f&^(asked|outline|flat) != 0 || f&flat != 0 && f&^(flat|textured) != 0 || f&(sky|outline) != 0 && f&^(sky|outline|textured|lit|decode) != 0
			for feature, needs := range dependent {
				pointless = pointless || f&feature != 0 && f&needs == 0
			}
			for suns := 0; !pointless && suns <= 2 && (suns == 0 || f&lit != 0); suns += 2 {
				vertex, fragment := variant{f, suns, &mesh.Shader{}}.sources()
				name := fmt.Sprintf("%x-%d.%s", f, suns, stage)
				if err := os.WriteFile(filepath.Join(folder, name), []byte(map[string]string{"vert": vertex[0], "frag": fragment[0]}[stage]), 0o666); err != nil {
					t.Fatal(err)
				}
				files = append(files, name)
			}
		}
	}
	for batch := range slices.Chunk(files, 500) {
		check := exec.Command("glslangValidator", batch...)
		check.Dir = folder
		if out, err := check.CombinedOutput(); err != nil {
			t.Fatalf("%v (`make test` installs it)\n%.2000s", err, out[max(0, strings.Index(string(out), "ERROR")-40):])
		}
	}
	t.Log(len(files), "shaders")
}

func TestDriversLogsNameTheUsersLine(t *testing.T) {
	for _, log := range []string{"0:7(3): error: oh", "0(7) : error: oh", "ERROR: 0:7: oh"} {
		if got := shaderProblems(&mesh.Shader{File: "a.glsl"}, log).Error(); got != "a.glsl:5: oh" {
			t.Errorf("%q gave %q", log, got)
		}
	}
}
