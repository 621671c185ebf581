//go:build cgo

package render

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// program is a variant, and where its inputs are.
type program struct {
	*gpu.Program
	projection, model, origin, clip, clipSlack, eye, custom, corners gpu.Uniform
	color, emissive, specular, ambient, fog                          gpu.Uniform
	gridOrigin, gridSize, atlasTexel, suns                           gpu.Uniform
	zenith, horizon, drift                                           gpu.Uniform

	lightmapFloor, lightmapTexel, probe                   gpu.Uniform
	factors, usesSecondUV, exposure, values, ambientSlope gpu.Uniform

	features   features
	viewNumber int // of the view that its uniforms were last set for
}

// program returns a variant, or nil if it does not compile. That is reported once.
func (r *Renderer) program(v variant) *program {
	p, known := r.programs[v]
	if known {
		return p
	}
	linked, err := r.device.NewProgram(v.describe())
	if err != nil {
		r.programs[v] = nil
		if v.custom != nil {
			r.problems.pending = append(r.problems.pending, shaderProblems(v.custom, err.Error())...)
		} else {
			r.problems.fatal = fmt.Errorf("the driver (%s) refuses a built-in shader: %w", r.device.Renderer, err)
		}
		return nil
	}
	p = newProgram(linked)
	p.features = v.features
	r.programs[v] = p
	return p
}

func newProgram(linked *gpu.Program) *program {
	uniform := func(name string) gpu.Uniform { return linked.Uniform(globalPrefix + name) }
	return &program{
		Program:    linked,
		projection: uniform("projection"),
		model:      uniform("model"),
		origin:     uniform("origin"),
		clip:       uniform("clip"),
		clipSlack:  uniform("clipSlack"),
		eye:        uniform("eye"),
		custom:     uniform("custom"),
		corners:    uniform("corners"),
		color:      uniform("color"),
		emissive:   uniform("emissive"),
		specular:   uniform("specular"),
		ambient:    uniform("ambient"),
		fog:        uniform("fog"),
		gridOrigin: uniform("gridOrigin"),
		gridSize:   uniform("gridSize"),
		atlasTexel: uniform("atlasTexel"),
		suns:       uniform("suns"),
		zenith:     uniform("zenith"),
		horizon:    uniform("horizon"),
		drift:      uniform("drift"),

		lightmapFloor: uniform("lightmapFloor"),
		lightmapTexel: uniform("lightmapTexel"),
		probe:         uniform("probe"),

		factors:      uniform("factors"),
		usesSecondUV: uniform("usesSecondUV"),
		ambientSlope: uniform("ambientSlope"),
		exposure:     uniform("exposure"),
		values:       uniform("values"),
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
