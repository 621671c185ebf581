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

		lightmapFloor: linked.Uniform("lightmapFloor"),
		lightmapTexel: linked.Uniform("lightmapTexel"),
		probe:         linked.Uniform("probe"),

		factors:      linked.Uniform("factors"),
		usesSecondUV: linked.Uniform("usesSecondUV"),
		ambientSlope: linked.Uniform("ambientSlope"),
		exposure:     linked.Uniform("exposure"),
		values:       linked.Uniform("values"),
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
