package sector

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// This file reads a sector file's lights, environment, mirrors and portals.

func (r *parser) ambient(n []float64) error {
	color, err := desc.ToColor(n)
	desc.FillEnvironment(&r.Contents.Environment, desc.Environment{Ambient: &color})
	return err
}

func (r *parser) bounce(n []float64) error {
	const maxStrength = 100
	strength := 1.0
	if len(n) > 0 {
		strength = n[0]
	}
	if strength < 0 || strength > maxStrength {
		return fmt.Errorf("its strength must be from 0 to %d, not %v", maxStrength, strength)
	}
	desc.FillEnvironment(&r.Contents.Environment, desc.Environment{Bounce: &strength})
	return nil
}

func (r *parser) toneMap(k *desc.Keys) {
	const maxBloom = 10
	toneMap := desc.ToneMap{Exposure: k.Positive("exposure", 1), Bloom: k.Within("bloom", 0, 0, maxBloom)}
	desc.FillEnvironment(&r.Contents.Environment, desc.Environment{ToneMap: &toneMap})
}

// readLightOptions reads what LIGHT and SUN have in common.
func readLightOptions(k *desc.Keys) desc.Light {
	light := desc.Light{Color: k.Color("color", mesh.White), Intensity: k.Within("intensity", 1, 0, desc.MaxCoordinate)}
	light.Toward = k.Vec("toward", mgl64.Vec3{})
	if k.Has("toward") && light.Toward.Len() == 0 {
		k.Failf("toward= is a direction, and cannot be 0,0,0")
	}
	light.Name = k.Text("name", "")
	light.Off = !k.Flag("on", true)
	light.Pattern = strings.ToLower(k.Text("pattern", ""))
	if !desc.IsPattern(light.Pattern) {
		k.Failf("pattern= takes letters from a, which is dark, to z, and not %s", text.Quote(light.Pattern))
	}
	return light
}

func (r *parser) light(k *desc.Keys) {
	k.Require("at")
	light := readLightOptions(k)
	light.At = k.Vec("at", mgl64.Vec3{})
	light.Range = k.Positive("range", 0)
	if k.Has("cone") || k.Has("toward") {
		k.Require("toward")
		const defaultCone, minCone, maxCone = 60, 0.1, 360 // degrees
		light.Cone = k.Within("cone", defaultCone, minCone, maxCone)
	}
	r.sector.Lights = append(r.sector.Lights, light)
}

func (r *parser) sun(k *desc.Keys) {
	k.Require("toward")
	light := readLightOptions(k)
	light.Sun = true
	r.sector.Lights = append(r.sector.Lights, light)
}

func (r *parser) sky(k *desc.Keys) {
	sky := &desc.Sky{Texture: r.textureOption(k), Color: k.Color("color", mesh.White)}
	sky.Horizon = k.Color("horizon", sky.Color)
	if sky.Texture == nil {
		k.Require("color")
	}
	desc.FillEnvironment(&r.Contents.Environment, desc.Environment{Sky: sky})
}

func (r *parser) fog(k *desc.Keys) {
	k.Require("color", "range")
	fog := &desc.Fog{Color: k.Color("color", mesh.RGB{}), Range: k.Positive("range", 1)}
	desc.FillEnvironment(&r.Contents.Environment, desc.Environment{Fog: fog})
}

func (r *parser) mirror(k *desc.Keys) {
	p := &r.polygons
	lone := len(k.Pairs) == 0
	if lone && (len(p.pending) > 0 || p.opening != nil) {
		r.Warnf("MIRROR stands alone in the middle of a polygon, so the line is ignored")
		return
	}
	p.opening = &desc.Opening{Tint: k.Color("tint", mesh.White), Place: r.Place}
	p.loneMirror = lone
}

func (r *parser) portal(name string, k *desc.Keys) {
	k.Require("to")
	to := cmp.Or(k.Text("to", ""), "?") // an empty name would make it a mirror
	r.polygons.opening = &desc.Opening{Tint: mesh.White, Name: name, To: to, Place: r.Place}
	r.polygons.loneMirror = false
}

var (
	glslComment = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	glslHook    = regexp.MustCompile(`\bvec[34]\s+(displace|shade)\s*\(`)
)

// shaderOption reads a material's own GLSL: see docs/light.md.
func (r *parser) shaderOption(k *desc.Keys) *mesh.Shader {
	const maxShaderSize = 1 << 20
	reach := k.Positive("reach", 1)
	if !k.Has("shader") {
		return nil
	}
	name, _ := r.FindDependency(load.Relative(r.File, k.Text("shader", ""))) // reading it says what is wrong
	var source strings.Builder
	problems := text.Read(r.Files.FS, name, func(s *text.Scanner) {
		for s.Next() && source.Len() < maxShaderSize {
			source.Write(s.Bytes())
			source.WriteByte('\n')
		}
		if s.Next() {
			s.Stop("a shader is limited to 1 MiB")
		}
	})
	shader := mesh.Shader{File: name, Source: withoutComments(source.String())}
	for _, hook := range glslHook.FindAllStringSubmatch(shader.Source, -1) {
		shader.Displaces = shader.Displaces || hook[1] == "displace"
		shader.Shades = shader.Shades || hook[1] == "shade"
	}
	switch {
	case problems != nil:
		k.Failf("%w", problems)
	case shader.Displaces:
		shader.Reach = reach
	case !shader.Shades:
		k.Failf("%s has neither vec3 displace(...) nor vec4 shade(...)", name)
	}
	return r.SharedShader(&shader)
}

// withoutComments blanks out GLSL comments, which may be in an encoding that a
// driver refuses. It keeps their line breaks, so that errors name the right line.
func withoutComments(source string) string {
	return glslComment.ReplaceAllStringFunc(source, func(comment string) string {
		return " " + strings.Repeat("\n", strings.Count(comment, "\n"))
	})
}
