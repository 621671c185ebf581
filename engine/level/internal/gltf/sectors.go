package gltf

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/mesh"
)

// makeSectors makes the sectors of the scene's nodes, with their meshes.
func (p *parser) makeSectors() error {
	for _, n := range p.scene.nodes {
		if !n.inScene {
			continue
		}
		var shown *mesh.Mesh
		if n.Mesh != nil && len(n.instances) == 0 {
			var err error
			shown, err = p.meshOf(n)
			if err != nil {
				return n.wrap(err)
			}
		}
		if n.needsSector() {
			n.sector = n.newSector()
			p.Contents.Sectors = append(p.Contents.Sectors, n.sector)
		}
		if n.skinned {
			skinned := &desc.Sector{Name: n.name, Matrix: mgl64.Ident4(), Mesh: shown, Node: n.order}
			p.Contents.Sectors = append(p.Contents.Sectors, skinned)
		} else if shown != nil {
			n.sector.Mesh = shown
		}
	}
	return nil
}

// needsSector reports whether a sector must stand where the node does. A bare joint needs none, which
// spares a character dozens of entities. Nor does a skinned mesh, whose own sector stands at the origin.
func (n *placedNode) needsSector() bool {
	if n.Extensions.Punctual.Light != nil || n.properties.class() != "" {
		return true
	}
	return !n.skinned && (!n.isJoint || n.Mesh != nil)
}

// newSector returns a sector that stands where the node does, below the nearest ancestor that has one.
func (n *placedNode) newSector() *desc.Sector {
	sector := &desc.Sector{Name: n.name, Node: n.order}
	place := n.local
	above := n.parent
	for above != nil && above.sector == nil {
		place = above.local.Mul(&place)
		above = above.parent
	}
	if above != nil {
		sector.Parent = above.sector
	}
	sector.Matrix = place.Mat4()
	return sector
}
