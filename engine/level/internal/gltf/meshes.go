package gltf

import (
	"fmt"

	"github.com/warren/warren/engine/mesh"
)

// meshCache holds the meshes that have been made.
type meshCache struct {
	traits     map[integer]meshTraits
	variants   map[meshVariant]*mesh.Mesh
	geometries map[string]*geometry // by geometryKey

	// These are scratch space for buildGeometry.
	added   []vertexSource
	pointOf []uint32 // for each vertex of a primitive: its point plus 1, or 0
}

func newMeshCache() meshCache {
	return meshCache{
		traits:     map[integer]meshTraits{},
		variants:   map[meshVariant]*mesh.Mesh{},
		geometries: map[string]*geometry{},
	}
}

// meshTraits is how one of the document's meshes can be deformed.
type meshTraits struct {
	hasJoints bool
	targets   int // morph targets
}

func (p *parser) traitsOf(index integer) meshTraits {
	traits, known := p.meshes.traits[index]
	if known {
		return traits
	}
	for _, part := range p.doc.Meshes[index].Primitives {
		_, hasJoints := part.Attributes["JOINTS_0"]
		traits.hasJoints = traits.hasJoints || hasJoints
		traits.targets = max(traits.targets, len(part.Targets))
	}
	p.meshes.traits[index] = traits
	return traits
}

// meshVariant is one of the document's meshes as some nodes show it.
type meshVariant struct {
	mesh, skin integer
	presence   presence
}

const noSkin = -1

// meshOf returns the mesh that a node shows, which is nil if it has no triangles.
func (p *parser) meshOf(n *placedNode) (*mesh.Mesh, error) {
	variant := meshVariant{mesh: *n.Mesh, skin: noSkin, presence: n.meshPresence()}
	if n.skinned {
		variant.skin = *n.Skin
	}
	if known, ok := p.meshes.variants[variant]; ok {
		return known, nil
	}
	made, err := p.makeMesh(variant)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label("mesh", variant.mesh, p.doc.Meshes[variant.mesh].Name), err)
	}
	p.meshes.variants[variant] = made
	return made, nil
}

// drawnPart is a primitive that has triangles.
type drawnPart struct {
	*primitive
	index   int // in its mesh
	surface *surface
}

func (p *parser) drawnParts(source *meshParts) (parts []drawnPart, err error) {
	for i := range source.Primitives {
		part := &source.Primitives[i]
		if !part.hasTriangles() {
			continue
		}
		if part.Material != nil {
			if _, err := lookUp(p.doc.Materials, *part.Material, "material"); err != nil {
				return nil, fmt.Errorf("primitive %d: %w", i, err)
			}
		}
		parts = append(parts, drawnPart{part, i, p.surfaceOf(valueOr(part.Material, noMaterial))})
	}
	return parts, nil
}

func (p *parser) makeMesh(variant meshVariant) (*mesh.Mesh, error) {
	parts, err := p.drawnParts(&p.doc.Meshes[variant.mesh])
	if err != nil {
		return nil, err
	}
	skinned := variant.skin != noSkin
	g, err := p.geometryOf(parts, skinned, p.traitsOf(variant.mesh).targets)
	if err != nil || g.mesh == nil {
		return nil, err
	}
	key := fmt.Appendln(nil, variant.skin, variant.presence)
	for _, part := range parts {
		key = fmt.Appendln(key, valueOr(part.Material, noMaterial))
	}
	if g.finished[string(key)] == nil {
		g.finished[string(key)], err = p.finishMesh(g, parts, variant)
	}
	return g.finished[string(key)], err
}

// finishMesh returns a mesh of a geometry, with the materials of some primitives and the joints of a skin.
func (p *parser) finishMesh(g *geometry, parts []drawnPart, variant meshVariant) (*mesh.Mesh, error) {
	const runSize = 16
	if err := p.chargeTemporary(len(g.mesh.Runs) * runSize); err != nil {
		return nil, err
	}
	shown := variant.presence
	shown.solid = shown.solid && g.mesh.Rig == nil
	materials := map[*mesh.Material]*mesh.Material{}
	for i, part := range parts {
		materials[g.materials[i]] = p.withPresence(part.surface.material, shown)
	}
	result := g.mesh.Recolored(func(built *mesh.Material) *mesh.Material { return materials[built] })
	if variant.skin == noSkin {
		return result, nil
	}
	joints, err := p.bindJoints(variant.skin, g.joints)
	result.Rig = new(*g.mesh.Rig)
	result.Rig.Joints = joints
	return result, err
}

func (p *parser) withPresence(m *mesh.Material, shown presence) *mesh.Material {
	if shown.solid && shown.visible {
		return m
	}
	changed := *m
	changed.Passable = !shown.solid
	changed.Invisible = m.Invisible || !shown.visible
	return p.SharedMaterial(&changed)
}

// geometryOf builds some primitives, unless another mesh has the same.
func (p *parser) geometryOf(parts []drawnPart, skinned bool, targets int) (*geometry, error) {
	key := p.geometryKey(parts, skinned, targets)
	if err := p.chargeTemporary(len(key)); err != nil {
		return nil, err
	}
	if known := p.meshes.geometries[key]; known != nil {
		return known, nil
	}
	decoded := make([]*decodedPrimitive, len(parts))
	for i, part := range parts {
		var err error
		decoded[i], err = p.decodePrimitive(part.primitive, part.surface, skinned)
		if err != nil {
			return nil, fmt.Errorf("primitive %d: %w", part.index, err)
		}
	}
	g, err := p.buildGeometry(decoded, skinned, targets)
	if err != nil {
		return nil, err
	}
	p.meshes.geometries[key] = g
	return g, nil
}
