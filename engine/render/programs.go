//go:build cgo

package render

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lighting"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

//go:embed shaders
var shaders embed.FS

// features is what a variant of the shaders does. Each is a #define, so that a
// plain surface pays for none of them.
type features uint32

const (
	textured features = 1 << iota
	tinted
	cutOut
	hasVertexColor
	instanced
	clipped
	foggy
	lit
	decode // texels reach the shader as sRGB
	lamps
	spots
	glossy
	glowing
	sky
	displaced
	shaded
	anisotropic // shaders do the anisotropic filtering, and not the driver
	multisampled
	linearOutput // the target blends in linear light, and encodes sRGB itself
	outline      // the program draws a polygon on the screen, and not a mesh
	hud          // the program draws the HUD
)

var featureNames = strings.Fields(`TEXTURED TINTED CUT_OUT VERTEX_COLOR INSTANCED CLIPPED FOGGY LIT DECODE LAMPS SPOTS
	GLOSSY GLOWING SKY DISPLACED SHADED ANISOTROPIC MULTISAMPLED LINEAR_OUTPUT`)

// when returns the features if the condition holds, and else none.
func (f features) when(condition bool) features {
	if condition {
		return f
	}
	return 0
}

// The texture units, each named as its sampler is.
const (
	imageUnit = iota
	glowUnit
	panoramaUnit
	cellsUnit
	tableUnit
	atlasUnit
	sunMapsUnit
	sheetUnit
)

var samplers = strings.Fields("image glow panorama cells table atlas sunMaps sheet")

type variant struct {
	features
	suns   int
	custom *mesh.Shader
}

const version = "#version 330 core\n"

// sources returns a variant's vertex and fragment shaders. A material's own
// GLSL is compiled apart from ours, so that nothing in it can change ours.
func (v variant) sources() (vertex, fragment []string) {
	var header strings.Builder
	header.WriteString(version)
	for i, name := range featureNames {
		fmt.Fprintf(&header, "#define %s %d\n", name, v.features>>i&1)
	}
	fmt.Fprintf(&header, "#define SUNS %d\n#define TABLE_SHIFT %d\n#define TABLE_WIDTH %d\n#define NEAR_SHARE %v\n",
		v.suns, gpu.TableShift, 1<<gpu.TableShift, lighting.NearShare)
	fmt.Fprintf(&header, "#define SLOT_X_BITS %d\n#define SLOT_Y_BITS %d\n", lighting.SlotXBits, lighting.SlotYBits)
	fmt.Fprintf(&header, "#define SMALLEST_TILE %d\n#define CASCADES %d\n", lighting.SmallestTile, lighting.Cascades)
	fmt.Fprintf(&header, "#define MAX_OUTLINE_CORNERS %d\n", maxOutlineCorners)
	join := func(names ...string) []string {
		all := header.String()
		for _, name := range names {
			source, _ := shaders.ReadFile("shaders/" + name) // it is embedded
			all += string(source)
		}
		return []string{all}
	}
	if v.features&hud != 0 {
		return join("hud.vert"), join("hud.frag")
	}
	if v.features&outline != 0 {
		return join("outline.vert"), join("color.glsl", "outline.frag")
	}
	vertex, fragment = join("surface.vert"), join("color.glsl", "light.glsl", "surface.frag")
	if v.features&displaced != 0 {
		vertex = append(vertex, version+"#define VERTEX\n"+v.custom.Source)
	}
	if v.features&shaded != 0 {
		fragment = append(fragment, version+"#define FRAGMENT\n"+v.custom.Source)
	}
	return vertex, fragment
}

// program is a variant, and where its inputs are.
type program struct {
	*gpu.Program
	projection, model, origin, clip, clipSlack, eye, custom, corners gpu.Uniform
	color, emissive, specular, ambient, fog                          gpu.Uniform
	gridOrigin, gridSize, atlasTexel, suns                           gpu.Uniform
	zenith, horizon, drift                                           gpu.Uniform

	viewNumber int // of the view that its uniforms were last set for
}

// program returns a variant, or nil if it does not compile. That is reported once.
func (r *Renderer) program(v variant) *program {
	p, known := r.programs[v]
	if known {
		return p
	}
	linked, err := r.device.NewProgram(v.sources())
	if err != nil {
		r.programs[v] = nil
		if v.custom != nil {
			r.problems.pending = append(r.problems.pending, shaderProblems(v.custom, err.Error())...)
		} else {
			r.problems.fatal = fmt.Errorf("the driver (%s) refuses a built-in shader: %w", r.device.Renderer, err)
		}
		return nil
	}
	linked.Use()
	for unit, name := range samplers {
		linked.SetUnit(name, unit)
	}
	p = newProgram(linked)
	r.programs[v] = p
	return p
}

func newProgram(linked *gpu.Program) *program {
	return &program{
		Program:    linked,
		projection: linked.Uniform("projection"),
		model:      linked.Uniform("model"),
		origin:     linked.Uniform("origin"),
		clip:       linked.Uniform("clip"),
		clipSlack:  linked.Uniform("clipSlack"),
		eye:        linked.Uniform("eye"),
		custom:     linked.Uniform("custom"),
		corners:    linked.Uniform("corners"),
		color:      linked.Uniform("color"),
		emissive:   linked.Uniform("emissive"),
		specular:   linked.Uniform("specular"),
		ambient:    linked.Uniform("ambient"),
		fog:        linked.Uniform("fog"),
		gridOrigin: linked.Uniform("gridOrigin"),
		gridSize:   linked.Uniform("gridSize"),
		atlasTexel: linked.Uniform("atlasTexel"),
		suns:       linked.Uniform("suns"),
		zenith:     linked.Uniform("zenith"),
		horizon:    linked.Uniform("horizon"),
		drift:      linked.Uniform("drift"),
	}
}

// deletePrograms deletes the programs of a shader that no material has any more.
func (r *Renderer) deletePrograms(custom *mesh.Shader) {
	for v, p := range r.programs {
		if v.custom != custom {
			continue
		}
		delete(r.programs, v)
		if p != nil {
			p.Delete()
		}
	}
	maps.DeleteFunc(r.warmUp.done, func(kind materialKind, _ bool) bool { return kind.custom == custom })
}

// logLine matches the ways in which drivers give a line: "0:12(5): error", "0(12) : error" and "ERROR: 0:12: ".
var logLine = regexp.MustCompile(`(?m)^(?:ERROR: )?\d+[:(](\d+)(?:\(\d+\)|\))? ?: *(.*)$`)

// shaderProblems turns a driver's log into problems with the user's own file and lines.
func shaderProblems(s *mesh.Shader, log string) (problems text.Problems) {
	const ourLines = 2 // before the user's first
	const maxProblems = 20
	for _, match := range logLine.FindAllStringSubmatch(log, maxProblems) {
		line, _ := strconv.Atoi(match[1]) // it is digits
		if !strings.HasPrefix(match[2], "warning") {
			place := text.Place{File: s.File, Line: max(0, line-ourLines)}
			problems = append(problems, place.Problem(text.Error, strings.TrimPrefix(match[2], "error: ")))
		}
	}
	if problems == nil {
		return text.Problems{{File: s.File, Severity: text.Error, Message: log}}
	}
	return problems
}
