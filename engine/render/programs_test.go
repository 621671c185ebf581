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
var dependent = map[features]features{
	decodeImage: linearLight, phong: linearLight, lamps: phong, spots: lamps, glossy: phong,
	probed: phong, gammaProduct: lightmapped | textured,
	cutOut: textured, glowing: tinted,
}

// stages holds, for each shader, the features that its source asks about.
var stages = map[string]features{
	"vert": instanced | clipped | linearLight | phong | displaced | multisampled | probed,
	"frag": textured | tinted | cutOut | hasVertexColor | foggy | linearLight | phong | decodeImage |
		lamps | spots | glossy | glowing | sky | shaded | lightmapped | probed | gammaProduct,
}

// settings are features that follow the quality and the blending. Each has a part of the fragment shader to
// itself, so they are tried all together and not in every combination.
const settings = anisotropic | multisampled | linearOutput | decodeGlow | additive

// isUsed reports whether the renderer may ask for a stage with these features.
func isUsed(stage string, f features) bool {
	switch {
	case f&^(stages[stage]|outline|hud) != 0:
		return false
	case f&probed != 0 && f&lightmapped != 0, f&gammaProduct != 0 && f&(linearLight|tinted|foggy|shaded) != 0:
		return false
	case f&(probed|lightmapped) != 0 && f&(spots|glowing|hasVertexColor) != 0 && f&phong != 0: // which have no bearing on them
		return false
	case f&hud != 0 && f&^(hud|textured) != 0:
		return false
	case f&(sky|outline) != 0 && f&^(sky|outline|textured|linearLight|decodeImage) != 0:
		return false
	}
	for feature, needs := range dependent {
		if f&feature != 0 && f&needs != needs {
			return false
		}
	}
	return true
}

func variantsOf(stage string) (variants []variant) {
	for f := features(0); f < 2*hud; f++ {
		if !isUsed(stage, f) {
			continue
		}
		variants = append(variants, variant{features: f, custom: &mesh.Shader{}})
		if f&phong != 0 {
			variants = append(variants, variant{features: f, suns: 2, custom: &mesh.Shader{}})
		}
		if stage == "frag" && f&(shaded|cutOut|lamps|sky|outline|hud) == 0 {
			variants = append(variants, variant{features: f | settings})
		}
	}
	return variants
}

// validated is set once the test below has run. Its result is the same in either quality.
var validated bool

// TestEveryVariantIsValidGLSL asks Khronos's own compiler, since Mesa forgives what other drivers do not.
func TestEveryVariantIsValidGLSL(t *testing.T) {
	if validated {
		t.Skip("it has run in the other quality")
	}
	validated = true
	folder, files := t.TempDir(), []string{}
	for stage := range stages {
		for _, v := range variantsOf(stage) {
			desc := v.describe()
			source := desc.Vertex
			if stage == "frag" {
				source = desc.Fragment
			}
			name := fmt.Sprintf("%x-%d.%s", v.features, v.suns, stage)
			if err := os.WriteFile(filepath.Join(folder, name), []byte(source[0]), 0o666); err != nil {
				t.Fatal(err)
			}
			files = append(files, name)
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
