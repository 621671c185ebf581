package gltf_test

import (
	"encoding/base64"
	"image/color"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

const baseTexture = `"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}`

// clearRed is a picture whose first texel is red with an alpha of 0.
var clearRed = leveltest.PNGRow(color.NRGBA{R: 255}, color.NRGBA{G: 255, A: 255})

func materialOf(t *testing.T, members string) *mesh.Material {
	t.Helper()
	return leveltest.FirstMaterial(triangle().picture(clearRed).material(members).load(t))
}

func TestTheDefaultMaterialIsRoughWhiteMetal(t *testing.T) {
	want(t, "material", *triangle().firstMesh(t).Material(0), mesh.Material{
		Shading: mesh.PBR, Blending: mesh.BlendOpaque, Color: mesh.White, Metallic: 1, Roughness: 1, OneSided: true,
	})
}

func TestFactorsAreLinear(t *testing.T) {
	m := materialOf(t, `"pbrMetallicRoughness":{"baseColorFactor":[0.5,0,1,1],"metallicFactor":0,"roughnessFactor":0.25},
		"emissiveFactor":[0.5,0,0],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":8}}`)
	wantNear(t, "red", m.Color[0], 0.73536)
	wantNear(t, "emitted red", m.Emissive.Linear()[0], 4)
	want(t, "metallic and roughness", [2]float32{m.Metallic, m.Roughness}, [2]float32{0, 0.25})
}

func TestUnlitMaterialsEmitNothing(t *testing.T) {
	m := materialOf(t, `"emissiveFactor":[1,1,1],"extensions":{"KHR_materials_unlit":{}}`)
	want(t, "shading", m.Shading, mesh.Unlit)
	want(t, "emissive", m.Emissive, mesh.RGB{})
}

func TestAlphaModes(t *testing.T) {
	type blending struct {
		mode                 mesh.Blending
		cutoff, transparency float32
		invisible            bool
	}
	for members, wanted := range map[string]blending{
		`"alphaMode":"OPAQUE"`:                 {mode: mesh.BlendOpaque},
		`"alphaMode":"BLEND"`:                  {mode: mesh.BlendAlpha, transparency: 0.5},
		`"alphaMode":"MASK","alphaCutoff":0.2`: {mode: mesh.BlendMask, cutoff: 0.4},
		`"alphaMode":"MASK","alphaCutoff":0`:   {mode: mesh.BlendOpaque},
		`"alphaMode":"MASK","alphaCutoff":0.6`: {mode: mesh.BlendOpaque, invisible: true},
	} {
		m := materialOf(t, members+`,"pbrMetallicRoughness":{"baseColorTexture":{"index":0},"baseColorFactor":[1,1,1,0.5]}`)
		want(t, members, blending{m.Blending, m.AlphaCutoff, m.Transparency, m.Invisible}, wanted)
	}
}

func TestOnlyATextureWhoseAlphaCountsLosesItsClearTexels(t *testing.T) {
	red := color.NRGBA{R: 255, A: 255}
	want(t, "an opaque texel", materialOf(t, baseTexture).Texture.Frames[0].NRGBAAt(0, 0), red)
	masked := materialOf(t, baseTexture+`,"alphaMode":"MASK","normalTexture":{"index":0}`)
	want(t, "a masked texel's alpha", masked.Texture.Frames[0].NRGBAAt(0, 0).A, 0)
	want(t, "a texel of the same picture as a normal map", masked.Normal.Frames[0].NRGBAAt(0, 0), red)
}

func TestDataMapsAreLinear(t *testing.T) {
	m := materialOf(t, `"pbrMetallicRoughness":{"baseColorTexture":{"index":0},"metallicRoughnessTexture":{"index":0}},
		"emissiveFactor":[1,1,1],"emissiveTexture":{"index":0},
		"normalTexture":{"index":0,"scale":2},"occlusionTexture":{"index":0,"strength":0.5}`)
	var spaces [5]mesh.ColorSpace
	for i, texture := range m.Textures() {
		spaces[i] = texture.ColorSpace
	}
	want(t, "colour spaces", spaces, [5]mesh.ColorSpace{mesh.SRGB, mesh.SRGB, mesh.LinearRGB, mesh.LinearRGB, mesh.LinearRGB})
	want(t, "strengths", [2]float32{m.NormalScale, m.OcclusionStrength}, [2]float32{2, 0.5})
}

func TestAMapOfNoStrengthIsLeftOut(t *testing.T) {
	m := materialOf(t, `"normalTexture":{"index":0,"scale":0},"occlusionTexture":{"index":0,"strength":0}`)
	want(t, "textures", m.Textures(), [5]*mesh.Texture{})
}

func TestSamplers(t *testing.T) {
	m := triangle().picture(clearRed).material(baseTexture).set("textures", `[{"source":0,"sampler":0}]`).
		set("samplers", `[{"magFilter":9728,"wrapS":33071,"wrapT":33648}]`)
	texture := leveltest.FirstMaterial(m.load(t)).Texture
	want(t, "filter", texture.Filter, mesh.FilterNearest)
	want(t, "wrap", [2]mesh.Wrap{texture.WrapU, texture.WrapV}, [2]mesh.Wrap{mesh.WrapClamp, mesh.WrapMirror})
}

// The scale applies first. A quarter turn then takes (1, 0) to (0, -1), and the offset comes last.
func TestTextureTransformsAreBakedIntoFlippedUVs(t *testing.T) {
	m := triangle().picture(clearRed).material(`"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":
		{"KHR_texture_transform":{"offset":[0.25,0.5],"rotation":1.57079632679,"scale":[2,3]}}}}`).firstMesh(t)
	alongU := m.Points[pointAt(t, m, 2, 0)].UV
	wantNear(t, "u of (1, 0)", alongU[0], 0.25)
	wantNear(t, "v of (1, 0)", alongU[1], 1-(0.5-2))
	alongV := m.Points[pointAt(t, m, 0, 2)].UV
	wantNear(t, "u of (0, 1)", alongV[0], 0.25+3)
	wantNear(t, "v of (0, 1)", alongV[1], 1-0.5)
}

func withTwoUVSets(members string) *model {
	return triangle().picture(clearRed).add("VEC2", []float32{0, 0, 0.5, 0.25, 0, 0}).material(baseTexture + "," + members).
		primitive(`"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":2},"material":0`)
}

func TestAMapMayHaveItsOwnUVSet(t *testing.T) {
	m := withTwoUVSets(`"normalTexture":{"index":0},"occlusionTexture":{"index":0,"texCoord":1}`).firstMesh(t)
	want(t, "the maps with second UVs", m.Material(0).SecondUV, mesh.OcclusionMap)
	want(t, "a second UV", m.SecondUVs[pointAt(t, m, 2, 0)], [2]float32{0.5, 0.75})
}

func TestAThirdLayoutEarnsAWarning(t *testing.T) {
	m := withTwoUVSets(`"normalTexture":{"index":0,"texCoord":1},"occlusionTexture":{"index":0,"texCoord":2}`)
	l, _ := level.Load(leveltest.Files("a.glb", m.glb()), "a.glb")
	wantProblem(t, l, "warning", "material 0", "more than two")
	want(t, "the occlusion map", leveltest.FirstMaterial(l).Occlusion, nil)
}

func TestAPictureThatCannotBeReadEarnsAWarning(t *testing.T) {
	for _, uri := range []string{"gone.png", "https://example.invalid/a.png", dataURI([]byte("\x89PNG"))} {
		m := triangle().picture("").material(baseTexture).set("images", `[{"uri":"`+uri+`"}]`)
		l, _ := level.Load(leveltest.Files("a.glb", m.glb()), "a.glb")
		wantProblem(t, l, "warning", "image 0")
		want(t, "texture", leveltest.FirstMaterial(l).Texture, mesh.Placeholder())
	}
}

func TestTheFilesOfAKitShareAMaterial(t *testing.T) {
	piece := triangle().picture(clearRed).material(baseTexture)
	l, err := level.Load(leveltest.Files("kit/a.glb", piece.glb(), "kit/b.gltf", piece.gltf()), "kit")
	if err != nil {
		t.Fatal(err)
	}
	want(t, "material", l.Roots[1].Sectors[0].Mesh.Material(0), leveltest.FirstMaterial(l))
}

func TestLossyWebPKeepsItsColor(t *testing.T) {
	const orange = "UklGRmYAAABXRUJQVlA4WAoAAAAQAAAADwAADwAAQUxQSAoAAAABB1DAiAhERP8DVlA4IDYAAABQAgCd" +
		"ASoQABAAAIAIJaACdLoB+AH6AfwAB5AA/vBF3//XnF4tYO/+vOf/6ijeQU3v/1BgAAA="
	file, _ := base64.StdEncoding.DecodeString(orange)
	m := triangle().picture(string(file)).material(baseTexture+`,"alphaMode":"BLEND"`).
		set("textures", `[{"extensions":{"EXT_texture_webp":{"source":0}}}]`)
	got := leveltest.FirstMaterial(m.load(t)).Texture.Frames[0].Pix[:4]
	for i, wanted := range []uint8{250, 120, 10, 128} {
		if got[i] < wanted-2 || got[i] > wanted+2 {
			t.Errorf("channel %d: got %d, want about %d", i, got[i], wanted)
		}
	}
}
