package sector

import (
	"maps"
	"slices"
	"strings"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/level/internal/picture"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// This file reads the MATERIAL statement.

// maxMaterialsCompared keeps the time for hints at misspelt names from growing as the square of their number.
const maxMaterialsCompared = 500

func (r *parser) useMaterial(name string, k *desc.Keys) {
	lower := strings.ToLower(name)
	if r.materials == nil {
		r.materials = map[string]*mesh.Material{"default": r.DefaultMaterial()}
	}
	if len(k.Pairs) > 0 {
		r.materials[lower] = r.SharedMaterial(r.defineMaterial(k))
	} else if r.materials[lower] == nil {
		hint := ""
		if len(r.materials) <= maxMaterialsCompared {
			hint = text.Suggest(lower, slices.Sorted(maps.Keys(r.materials)))
		}
		r.Warnf("MATERIAL %s is not defined in this file, so a placeholder is shown%s", text.Quote(name), hint)
		r.materials[lower] = r.SharedMaterial(mesh.Textured(mesh.Placeholder()))
	}
	r.material = r.materials[lower]
}

func (r *parser) defineMaterial(k *desc.Keys) *mesh.Material {
	const defaultShininess, maxShininess = 32, 10000
	sides := k.Number("sides", 2)
	if sides != 1 && sides != 2 {
		k.Failf("sides= is 1 or 2, not %g", sides)
	}
	material := &mesh.Material{
		Texture:      r.textureOption(k),
		Color:        k.Color("color", mesh.White),
		Specular:     k.Color("specular", mesh.RGB{}),
		Shininess:    float32(k.Within("shininess", defaultShininess, 0, maxShininess)),
		Emissive:     k.Color("emissive", mesh.RGB{}),
		Transparency: float32(1 - k.Within("opacity", 1, 0, 1)),
		Shader:       r.shaderOption(k),
		NoShadow:     !k.Flag("shadow", true),
		OneSided:     sides == 1,
		Passable:     !k.Flag("solid", true),
		Normal:       r.normalOption(k),
		Blending:     blendOption(k),
	}
	if k.Has("metallic") || k.Has("roughness") {
		const defaultRoughness = 0.5
		material.Shading = mesh.PBR
		material.Metallic = float32(k.Within("metallic", 0, 0, 1))
		material.Roughness = float32(k.Within("roughness", defaultRoughness, 0, 1))
		if k.Has("specular") || k.Has("shininess") {
			k.Failf("metallic= and roughness= take the place of specular= and shininess=, so give only one pair")
		}
	}
	return material
}

func (r *parser) textureOption(k *desc.Keys) *mesh.Texture {
	if !k.Has("texture") {
		return nil
	}
	name := k.Text("texture", "")
	texture, err := r.Texture(load.Relative(r.File, name))
	if err != nil {
		severity, message := load.TextureProblem(name, err)
		r.Report(r.Line, severity, message)
		return mesh.Placeholder()
	}
	return texture
}

func (r *parser) normalOption(k *desc.Keys) *mesh.Texture {
	if !k.Has("normal") {
		return nil
	}
	name := k.Text("normal", "")
	texture, err := r.NormalMap(load.Relative(r.File, name))
	if err != nil {
		r.Report(r.Line, picture.Severity(err), "normal map "+text.Quote(name)+" is left out: "+text.Cause(err))
	}
	return texture
}

func blendOption(k *desc.Keys) mesh.Blending {
	if !k.Has("blend") {
		return mesh.BlendAuto
	}
	if blend := k.Text("blend", ""); !strings.EqualFold(blend, "add") {
		k.Failf("blend= takes only add, and not %s", text.Quote(blend))
	}
	return mesh.BlendAdd
}
