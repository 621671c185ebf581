package sector

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// This file reads a sector file's lights, air, mirrors and portals.

func (r *parser) ambient(n []float64) error {
	color, err := desc.ToColor(n)
	desc.FillEnvironment(&r.Contents.Environment, desc.Environment{Ambient: &color})
	return err
}

func glow(k *desc.Keys) desc.Light {
	light := desc.Light{Color: k.Color("color", mesh.White), Intensity: k.Within("intensity", 1, 0, desc.MaxCoordinate)}
	if light.Toward = k.Vec("toward", mgl64.Vec3{}); k.Has("toward") && light.Toward.Len() == 0 {
		k.Failf("toward= is a direction, and cannot be 0,0,0")
	}
	return light
}

func (r *parser) light(k *desc.Keys) {
	k.Require("at")
	light := glow(k)
	light.At, light.Range = k.Vec("at", mgl64.Vec3{}), k.Positive("range", 0)
	if k.Has("cone") || k.Has("toward") {
		k.Require("toward")
		light.Cone = k.Within("cone", 60, 0.1, 360)
	}
	r.sector.Lights = append(r.sector.Lights, light)
}

func (r *parser) sun(k *desc.Keys) {
	k.Require("toward")
	light := glow(k)
	light.Sun = true
	r.sector.Lights = append(r.sector.Lights, light)
}

func (r *parser) sky(k *desc.Keys) {
	sky := &desc.Sky{Texture: r.textureOption(k), Color: k.Color("color", mesh.White)}
	if sky.Horizon = k.Color("horizon", sky.Color); sky.Texture == nil {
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
	p, lone := &r.polygons, len(k.Pairs) == 0
	if lone && (len(p.pending) > 0 || p.opening != nil) {
		r.Warnf("MIRROR stands alone in the middle of a polygon, so the line is ignored")
		return
	}
	p.opening, p.loneWord = &desc.Opening{Tint: k.Color("tint", mesh.White), Place: r.Place}, lone
}

func (r *parser) portal(name string, k *desc.Keys) {
	k.Require("to")
	r.polygons.opening = &desc.Opening{Tint: mesh.White, Name: name, To: cmp.Or(k.Text("to", ""), "?"), Place: r.Place}
	r.polygons.loneWord = false
}

var (
	glslComment = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	glslHook    = regexp.MustCompile(`\bvec[34]\s+(displace|shade)\s*\(`)
)

// shaderOption reads a material's own GLSL: see docs/light.md.
func (r *parser) shaderOption(k *desc.Keys) *mesh.Shader {
	reach := k.Positive("reach", 1)
	if !k.Has("shader") {
		return nil
	}
	name, _ := r.FindDependency(load.Relative(r.File, k.Text("shader", ""))) // reading it says what is wrong
	var source strings.Builder
	problems := text.Read(r.Files.FS, name, func(s *text.Scanner) {
		for s.Next() && source.Len() < 1<<20 {
			source.Write(s.Bytes())
			source.WriteByte('\n')
		}
		if s.Next() {
			s.Stop("a shader is limited to 1 MiB")
		}
	})
	// Comments may be in any encoding, which a driver need not take. Their lines are kept.
	shader := mesh.Shader{File: name, Source: glslComment.ReplaceAllStringFunc(source.String(), func(comment string) string {
		return " " + strings.Repeat("\n", strings.Count(comment, "\n"))
	})}
	for _, hook := range glslHook.FindAllStringSubmatch(shader.Source, -1) {
		shader.Displaces, shader.Shades = shader.Displaces || hook[1] == "displace", shader.Shades || hook[1] == "shade"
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
