package render

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lighting"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

//go:embed shaders
var shaders embed.FS

// features is what a variant of the shaders does. Each is a #define, so that a
// plain surface pays for none of them.
type features uint64

const (
	textured features = 1 << iota
	tinted
	cutOut
	hasVertexColor
	instanced
	clipped
	foggy
	linearLight // the scene is lit, so colours are worked with in linear light
	phong
	lightmapped
	probed
	gammaProduct // a lightmap multiplies sRGB colors so that the result is as in linear light
	decodeImage  // the texels of the image reach the shader as sRGB
	decodeGlow
	lamps
	spots
	onlyUnbakeable // the program reads the view's second grid of lamps
	glossy
	glowing
	inverseSquares // at least one lamp fades with the square of the distance
	pbr            // its highlights are glTF's
	roughSheen     // its shading is glTF's, but it is too rough for highlights
	metalRoughMapped
	normalMapped
	occlusionMapped
	secondUV
	vertexAlpha
	skinned
	moreJoints // it has a second set of four
	morphed
	toneMapped
	reflectsSky
	panorama       // the sky is a picture
	linearPanorama // which reaches shaders as linear light
	sky
	displaced
	shaded
	additive
	anisotropic // shaders do the anisotropic filtering, and not the driver
	multisampled
	linearOutput // the target blends in linear light, and encodes sRGB itself
	outline      // the program draws a polygon on the screen, and not a mesh
	hud          // the program draws the HUD
	post         // the program is a step of post-processing
)

// featureNames holds the #define of each feature.
var featureNames = map[features]string{
	textured: "TEXTURED", tinted: "TINTED", cutOut: "CUT_OUT", hasVertexColor: "VERTEX_COLOR",
	instanced: "INSTANCED", clipped: "CLIPPED", foggy: "FOGGY", linearLight: "LINEAR_LIGHT", phong: "PHONG",
	decodeImage: "DECODE_IMAGE", decodeGlow: "DECODE_GLOW", lamps: "LAMPS", spots: "SPOTS",
	glossy: "GLOSSY", glowing: "GLOWING", sky: "SKY", displaced: "DISPLACED", shaded: "SHADED", additive: "ADDITIVE",
	anisotropic: "ANISOTROPIC", multisampled: "MULTISAMPLED", linearOutput: "LINEAR_OUTPUT",
	lightmapped: "LIGHTMAPPED", probed: "PROBED", gammaProduct: "GAMMA_PRODUCT", inverseSquares: "INVERSE_SQUARES",
	pbr: "PBR", metalRoughMapped: "METAL_ROUGH_MAPPED", normalMapped: "NORMAL_MAPPED", occlusionMapped: "OCCLUSION_MAPPED",
	roughSheen: "ROUGH_SHEEN",
	secondUV:   "SECOND_UV", vertexAlpha: "VERTEX_ALPHA", skinned: "SKINNED", moreJoints: "MORE_JOINTS", morphed: "MORPHED",
	toneMapped: "TONE_MAPPED", reflectsSky: "REFLECTS_SKY", panorama: "PANORAMA", linearPanorama: "LINEAR_PANORAMA",
}

// when returns the features if the condition holds, and else none.
func (f features) when(condition bool) features {
	if condition {
		return f
	}
	return 0
}

// The texture units, each named as its sampler is. The first are a material's, in the order of Material.Textures.
const (
	imageUnit = iota
	glowUnit
	metalRoughMapUnit
	normalMapUnit
	occlusionMapUnit
	panoramaUnit
	cellsUnit
	tableUnit
	atlasUnit
	sunMapsUnit
	sheetUnit
	lightmapUnit
	morphsUnit
)

var samplers = strings.Fields(`image glow metalRoughMap normalMap occlusionMap
	panorama cells table atlas sunMaps sheet lightmap morphs`)

// variant names a program.
type variant struct {
	features
	suns   int
	step   postStep // with the feature post
	custom *mesh.Shader
}

const version = "#version 330 core\n"

// header returns the lines that each of our shaders starts with.
func (v variant) header() string {
	var header strings.Builder
	header.WriteString(version)
	define := func(name string, value any) { fmt.Fprintf(&header, "#define %s %v\n", name, value) }
	for _, feature := range slices.Sorted(maps.Keys(featureNames)) {
		define(featureNames[feature], min(v.features&feature, 1))
	}
	for step, name := range postStepNames {
		define(name, step)
	}
	define("SUNS", v.suns)
	define("TABLE_SHIFT", gpu.TableShift)
	define("TABLE_WIDTH", 1<<gpu.TableShift)
	define("NEAR_SHARE", lighting.NearShare)
	define("SLOT_X_BITS", lighting.SlotXBits)
	define("SLOT_Y_BITS", lighting.SlotYBits)
	define("SMALLEST_TILE", lighting.SmallestTile)
	define("LIGHTMAP_SPAN", lightmap.Span)
	define("NEAREST_SQUARED", lighting.NearestSquared)
	define("MATTE_ROUGHNESS", mesh.MatteRoughness)
	define("MAX_JOINTS", mesh.MaxJoints)
	define("MAX_MORPHS", maxMorphs)
	define("STEP", v.step)
	define("CASCADES", lighting.Cascades)
	define("MAX_OUTLINE_CORNERS", maxOutlineCorners)
	define("INSTANCE_LOCATION", vertex.InstanceLocation)
	return header.String()
}

// globalPrefix goes before the names of our shaders' global variables. A game's own
// GLSL is compiled apart from ours, but the linker would take two of one name for one.
const globalPrefix = "warren_"

// globalDeclaration matches the start of one, with its name. Only those are not indented, and each declares one name.
var globalDeclaration = regexp.MustCompile(`(?m)^(?:layout\(.*\) )?(?:\w+ )+(\w+) ?[;=\[]`)

// withPrefixedGlobals returns GLSL in which the preprocessor renames them.
func withPrefixedGlobals(source string) string {
	var defines strings.Builder
	for _, match := range globalDeclaration.FindAllStringSubmatch(source, -1) {
		if name := match[1]; !strings.HasPrefix(name, "gl_") {
			fmt.Fprintf(&defines, "#define %s %s\n", name, globalPrefix+name)
		}
	}
	return defines.String() + source
}

// describe returns a variant's shaders.
func (v variant) describe() gpu.ProgramDesc {
	vertexShader := readShaders("table.glsl", "rig.glsl", "surface.vert")
	fragmentShader := readShaders("color.glsl", "sky.glsl", "reflection.glsl", "table.glsl", "light.glsl",
		"lightmap.glsl", "material.glsl", "surface.frag")
	switch {
	case v.features&hud != 0:
		vertexShader, fragmentShader = readShaders("hud.vert"), readShaders("hud.frag")
	case v.features&outline != 0:
		vertexShader, fragmentShader = readShaders("outline.vert"), readShaders("color.glsl", "sky.glsl", "outline.frag")
	case v.features&post != 0:
		vertexShader, fragmentShader = readShaders("post.vert"), readShaders("color.glsl", "post.frag")
	}
	header := v.header()
	desc := gpu.ProgramDesc{
		Vertex:   []string{header + withPrefixedGlobals(vertex.Declarations()+vertexShader)},
		Fragment: []string{header + withPrefixedGlobals(fragmentShader)},
		Block:    "Pose",
	}
	for _, name := range samplers {
		desc.Samplers = append(desc.Samplers, globalPrefix+name)
	}
	if v.features&displaced != 0 {
		desc.Vertex = append(desc.Vertex, version+"#define VERTEX\n"+v.custom.Source)
	}
	if v.features&shaded != 0 || v.step == applyEffect {
		desc.Fragment = append(desc.Fragment, version+"#define FRAGMENT\n"+v.custom.Source)
	}
	return desc
}

// readShaders returns some embedded files, one after another.
func readShaders(names ...string) string {
	var all []byte
	for _, name := range names {
		source, _ := shaders.ReadFile("shaders/" + name) // it is embedded
		all = append(all, source...)
	}
	return string(all)
}

// maxOutlineCorners is the length of the array of corners in outline.vert.
const maxOutlineCorners = 12
