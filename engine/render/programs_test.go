//go:build cgo

package render

import (
	"fmt"
	"math/rand/v2"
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
	decodeImage: linearLight, decodeGlow: linearLight, phong: linearLight, toneMapped: linearLight,
	occlusionMapped: linearLight, lamps: phong, spots: lamps, inverseSquares: lamps, glossy: phong, probed: phong,
	pbr: phong, normalMapped: phong, metalRoughMapped: pbr, reflectsSky: pbr, linearPanorama: panorama,
	gammaProduct: lightmapped | textured, cutOut: textured, glowing: tinted, moreJoints: skinned,
}

// randomVariant returns one for a surface, with each feature that it can have at even odds.
func randomVariant(random *rand.Rand) variant {
	f := features(random.Uint64()) &^ (outline | hud | post)
	if random.IntN(8) > 0 {
		f = f&^sky | linearLight | phong.when(random.IntN(2) == 0)
	}
	for range len(dependent) {
		for feature, needs := range dependent {
			f &^= feature.when(f&needs != needs)
		}
	}
	return variant{features: f, suns: random.IntN(3), custom: &mesh.Shader{}}
}

// someVariants returns all that are not for surfaces, and a sample of the others.
func someVariants() []variant {
	const surfaces = 500
	variants := []variant{{features: hud}, {features: hud | textured}, {features: outline}}
	for _, f := range []features{0, panorama, panorama | linearPanorama} {
		variants = append(variants, variant{features: outline | sky | f}, variant{features: outline | sky | f | toneMapped})
	}
	for step := findExcess; step <= applyEffect; step++ {
		variants = append(variants, variant{features: post, step: step, custom: &mesh.Shader{}})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range surfaces {
		variants = append(variants, randomVariant(random))
	}
	return variants
}

// ownFunctions stands for a game's own GLSL.
const ownFunctions = `
vec3 displace(vec3 position, vec3 normal, vec2 uv, float time) { return position; }
vec4 shade(vec4 color, vec3 position, vec2 uv, float time) { return color; }
vec3 process(sampler2D picture, vec2 uv, vec4 values, float time) { return values.rgb; }
`

// validated is set once the test below has run. Its result is the same in either quality.
var validated bool

// TestTheVariantsAreValidGLSL asks Khronos's own compiler, since Mesa forgives what other drivers do not.
func TestTheVariantsAreValidGLSL(t *testing.T) {
	if validated {
		t.Skip("it has run in the other quality")
	}
	validated = true
	folder, files := t.TempDir(), []string{}
	for _, v := range someVariants() {
		desc := v.describe()
		for stage, source := range map[string]string{"vert": desc.Vertex[0], "frag": desc.Fragment[0]} {
			name := fmt.Sprintf("%x-%d-%d.%s", v.features, v.suns, v.step, stage)
			source += ownFunctions
			if err := os.WriteFile(filepath.Join(folder, name), []byte(source), 0o666); err != nil {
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
	// Linking takes a run for each program, so only some are.
	const linkedEvery = 8
	slices.Sort(files)
	files = slices.Compact(files)
	for i := 0; i < len(files); i += 2 * linkedEvery {
		link := exec.Command("glslangValidator", "-l", files[i], files[i+1])
		link.Dir = folder
		if out, err := link.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.2000s", err, out)
		}
	}
}

func TestDriversLogsNameTheUsersLine(t *testing.T) {
	for _, log := range []string{"0:7(3): error: oh", "0(7) : error: oh", "ERROR: 0:7: oh"} {
		if got := shaderProblems(&mesh.Shader{File: "a.glsl"}, log).Error(); got != "a.glsl:5: oh" {
			t.Errorf("%q gave %q", log, got)
		}
	}
}
