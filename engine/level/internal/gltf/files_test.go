package gltf_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
)

func TestEachWayOfSavingAModelLoads(t *testing.T) {
	data := string(triangle().data)
	utf16 := "\xff\xfe" + strings.Join(strings.Split(triangle().gltf(), ""), "\x00") + "\x00"
	for name, files := range map[string][]string{
		"glb":                    {"a.glb", triangle().glb()},
		"glb under a wrong name": {"a.GLTF", triangle().glb()},
		"data URI":               {"a.gltf", triangle().gltf()},
		"byte-order mark":        {"a.gltf", "\ufeff" + triangle().gltf()},
		"UTF-16":                 {"a.gltf", utf16},
		"percent-encoded URI":    {"d/a.gltf", triangle().withBuffer("bin%2Fa%20b.bin"), "d/bin/a b.bin", data},
		"raw URI":                {"a.gltf", triangle().withBuffer("100% b.bin"), "100% b.bin", data},
		"raw URI with escapes":   {"a.gltf", triangle().withBuffer("a%20b.bin"), "a%20b.bin", data},
		"index written as 0.0":   {"a.gltf", triangle().set("nodes", `[{"mesh":0.0}]`).gltf()},
		"optional extension":     {"a.gltf", triangle().set("extensionsUsed", `["KHR_materials_sheen"]`).gltf()},
	} {
		t.Run(name, func(t *testing.T) { want(t, "area", leveltest.LoadClean(t, files...).Summary().Area, 2) })
	}
}

func TestAFolderMayHoldABlendBesideItsExport(t *testing.T) {
	l, err := level.Load(leveltest.Files("d/a.blend", "BLENDER", "d/a.fbx", "Kaydara", "d/a.glb", triangle().glb()), "d")
	if err != nil || len(l.Roots) != 1 {
		t.Errorf("got %d files and the error %v, want 1 and none", len(l.Roots), err)
	}
}

func TestProjectFilesAreRefusedWithHowToExport(t *testing.T) {
	for _, name := range []string{"a.blend", "a.FBX"} {
		l, _ := level.Load(leveltest.Files(name, "\x00\x01"), name)
		wantProblem(t, l, "error", strings.ToLower(name[1:])+" files", "Export > glTF")
	}
}

// refusal is a file, and what the message about it must say.
type refusal struct {
	file    string
	phrases []string
}

func refused(file string, phrases ...string) refusal { return refusal{file, phrases} }

func refusals() []refusal {
	requiring := func(name string) string { return triangle().set("extensionsRequired", `["`+name+`"]`).gltf() }
	nodes := func(list string) string { return triangle().set("nodes", list).gltf() }
	positions := func(m *model) string { return m.primitive(`"attributes":{"POSITION":2}`).glb() }
	const floats = `"type":"VEC3","componentType":5126,`
	glb := triangle().glb()
	var chain []string
	for i := range 2000 {
		chain = append(chain, fmt.Sprintf(`{"children":[%d]}`, i+1))
	}
	return []refusal{
		refused(requiring("KHR_draco_mesh_compression"), "KHR_draco_mesh_compression", "turn off Compression"),
		refused(requiring("KHR_texture_basisu"), "KHR_texture_basisu", "PNG"),
		refused(requiring("ACME_magic"), "ACME_magic", "without that extension"),
		refused(`{"asset":{"version":"1.0"},"nodes":{"a":{}}}`, "glTF 1.0", "as glTF 2.0"),
		refused("glTF"+leveltest.LittleEndian(1, 20, 0, 0), "glTF 1.0"),
		refused(`{"asset":{"version":"2.1","minVersion":"2.1"}}`, "glTF 2.1"),
		refused("", "not glTF"),
		refused("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
		refused("{\n\"asset\":\n{,}}", "a.gltf:3", "JSON is damaged"),
		refused(glb[:len(glb)-5], "cut off"),
		refused(nodes(`[{}]`), "no geometry", "mesh"),
		refused(nodes(`[{"mesh":-1}]`), "nodes[0].mesh", "whole number"),
		refused(nodes(`[{"mesh":0,"scale":[1,1]}]`), "nodes[0].scale"),
		refused(nodes(`[{"name":"hall","mesh":3}]`), `node 0 "hall"`, "no mesh 3"),
		refused(nodes(`[{"mesh":0,"translation":[1e30,0,0]}]`), "node 0", "past the limit"),
		refused(nodes(`[{"mesh":0},{"children":[2]},{"children":[1]}]`), "node 1", "cycle"),
		refused(nodes(`[{"children":[1,1]},{"mesh":0}]`), "node 1", "only one parent"),
		refused(nodes(`[{"children":[7]}]`), "node 0", "no node 7"),
		refused(nodes("["+strings.Join(chain, ",")+`,{"mesh":0}]`), "node 1024", "nested deeper"),
		refused(nodes(`[{"mesh":0,"extensions":{"KHR_lights_punctual":{"light":0}}}]`), "node 0", "no light 0"),
		refused(nodes(`[{"mesh":0,"extras":{"class":"player","eye":"tall"}}]`), "node 0", "eye="),
		refused(triangle().set("scenes", `[{"nodes":[0,0]}]`).gltf(), "node 0", "twice"),
		refused(triangle().withBuffer("gone.bin"), "buffer 0", "gone.bin"),
		refused(triangle().withBuffer("https://example.invalid/a.bin"), "buffer 0", "nothing is fetched"),
		refused(triangle().withBuffer("%5C%5Cexample.invalid/share/a.bin"), "buffer 0", "nothing is fetched"),
		refused(triangle().withBuffer(dataURI([]byte{1})), "buffer 0 is cut off"),
		refused(triangle().withBuffer("data:;base64,!!"), "buffer 0", "data URI"),
		refused(positions(triangle()), `mesh 0 "shape"`, "POSITION", "no accessor 2"),
		refused(positions(triangle().add("VEC3", []float32{0, 0, 0, 0, float32(math.NaN()), 0})),
			"accessor 2", "element 1", "NaN"),
		refused(positions(triangle().add("VEC3", []float32{float32(math.Inf(-1)), 0, 0})), "accessor 2", "-Inf"),
		refused(positions(triangle().accessor(floats+`"bufferView":0,"count":4000000000`)), "accessor 2", "buffer view 0"),
		refused(positions(triangle().accessor(floats+`"count":4000000000`)), "limit", "memory"),
		refused(positions(triangle().view([]byte{9}, "").accessor(floats+
			`"count":3,"sparse":{"count":1,"indices":{"bufferView":2,"componentType":5121},"values":{"bufferView":0}}`)),
			"accessor 2", "sparse index 9"),
		refused(triangle().primitive(`"attributes":{"POSITION":1}`).glb(), "accessor 1", "must be VEC3"),
		refused(triangle().add("SCALAR", []uint8{0, 1, 3}).primitive(`"attributes":{"POSITION":0},"indices":2`).glb(),
			"accessor 2", "index 3"),
		refused(triangle().add("VEC3", []float32{0, 0, 1}).primitive(`"attributes":{"POSITION":0,"NORMAL":2}`).glb(),
			"NORMAL", "accessor 2 has 1 element"),
		refused(triangle().material(`"name":"rust","normalTexture":{"index":4}`).glb(), `material 0 "rust"`, "no texture 4"),
		refused(skinned().set("skins", `[{"joints":[1]}]`).glb(), "follows joint 2", "skin 0"),
		refused(animated([]float32{1, 0}, "LINEAR").glb(), "animation 0", "accessor 2", "backwards"),
		refused(animated([]float32{0, 1}, "CUBICSPLINE").glb(), "animation 0", "accessor 3", "need 6"),
	}
}

func TestABadFileIsRefusedWithWhatIsWrong(t *testing.T) {
	for _, r := range refusals() {
		t.Run(strings.Join(r.phrases, ","), func(t *testing.T) {
			l, _ := level.Load(leveltest.Files("a.gltf", r.file), "a.gltf")
			wantProblem(t, l, "error", r.phrases...)
		})
	}
}

func TestAChangeToABufferOrAPictureIsReloaded(t *testing.T) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	var loader level.Loader
	save := func(name, contents string) *level.Level {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
		loader.Forget(path)
		l, _ := loader.Load(filepath.Join(folder, "a.gltf"))
		return l
	}
	m := triangle().material(baseTexture).picture("").set("images", `[{"uri":"a.png"}]`)
	save("a.gltf", m.withBuffer("a.bin"))
	save("a.bin", string(m.data))
	save("a.png", leveltest.GrayPNG(1, 1))
	texture := leveltest.FirstMaterial(save("a.png", leveltest.GrayPNG(5, 1))).Texture
	want(t, "the picture's width", texture.Frames[0].Rect.Dx(), 5)

	copy(m.data, bytesOf[float32](0, 0, 0, 4))
	l := save("a.bin", string(m.data))
	want(t, "area", l.Summary().Area, 4)
	want(t, "the texture that did not change", leveltest.FirstMaterial(l).Texture, texture)
}

// samples use most of what the reader knows.
func samples() []*model {
	return []*model{
		triangle(), skinned(), morphed(), instanced(), compressed(), sparse(),
		animated([]float32{0, 1}, "STEP"),
		withLights("x", `{"type":"spot","intensity":900.123456,"spot":{"outerConeAngle":1}}`),
		triangle().picture(clearRed).material(baseTexture + `,"alphaMode":"MASK"`),
		triangle().set("nodes", `[{"mesh":0,"scale":[1,2,3],"extras":{"class":"door","move":[0,1,0]}}]`),
		withTwoUVSets(`"occlusionTexture":{"index":0,"texCoord":1,"extensions":{"KHR_texture_transform":{"scale":[1,2]}}}`),
	}
}

// Fuzzing seldom keeps JSON well-formed, so this changes each number of the samples in turn.
func TestAnyNumberMayBeWrong(t *testing.T) {
	leveltest.SetMemoryLimit(t, 50_000_000)
	number := regexp.MustCompile(`[:,\[][0-9.]+`)
	for _, m := range samples() {
		file := m.withBuffer("a.bin")
		for _, span := range number.FindAllStringIndex(file, -1) {
			for _, wrong := range strings.Fields("0 1 2 3 255 5125 4294967295 -1 3e38 1e300 1e-300 null") {
				changed := file[:span[0]+1] + wrong + file[span[1]:]
				leveltest.CheckLoads(t, leveltest.Files("a.gltf", changed, "a.bin", string(m.data)), "a.gltf")
				if t.Failed() {
					t.Fatal("in", changed)
				}
			}
		}
	}
}

func FuzzGLTF(f *testing.F) {
	for _, m := range samples() {
		f.Add(m.withBuffer("a.bin"), m.data)
	}
	f.Add(triangle().glb(), []byte{})
	f.Fuzz(func(t *testing.T, file string, data []byte) {
		leveltest.SetMemoryLimit(t, 50_000_000)
		leveltest.CheckLoads(t, leveltest.Files("a.gltf", file, "a.bin", string(data)), "a.gltf")
	})
}
