package gltf

import (
	"errors"
	"fmt"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/memory"
)

// addInstances gives a node a child for each copy of its mesh that EXT_mesh_gpu_instancing asks for.
func (p *parser) addInstances(n *placedNode) error {
	var translations, rotations, scales floatArray
	count := 0
	for _, attribute := range []struct {
		name, elementType string
		array             *floatArray
	}{{"TRANSLATION", vec3, &translations}, {"ROTATION", vec4, &rotations}, {"SCALE", vec3, &scales}} {
		index, ok := n.Extensions.Instancing.Attributes[attribute.name]
		if !ok {
			continue
		}
		array, err := p.coordinates(index, attribute.elementType)
		if err != nil {
			return fmt.Errorf("the instances' %s: %w", attribute.name, err)
		}
		if array.count() == 0 || count != 0 && array.count() != count {
			return errors.New("the accessors of its instances are empty, or differ in their counts")
		}
		count = array.count()
		*attribute.array = array
	}
	if count == 0 {
		return nil
	}
	if err := p.chargeRetained(count*(memory.EntityCost+len(n.name)), "instances"); err != nil {
		return err
	}

	shown := &node{Name: n.Name, Mesh: n.Mesh, Weights: n.Weights}
	for i := range count {
		instance := &placedNode{node: shown, index: n.index, name: fmt.Sprintf("%s[%d]", n.name, i), parent: n, inScene: true}
		instance.parts = anim.Transform{Rotation: rotationFrom(noRotation), Scale: geom.V(noScale)}
		if translations.given() {
			instance.parts.Translation = geom.Widen((*[3]float32)(translations.at(i)))
		}
		if rotations.given() {
			instance.parts.Rotation = rotationFrom([4]float32(rotations.at(i)))
		}
		if scales.given() {
			instance.parts.Scale = geom.Widen((*[3]float32)(scales.at(i)))
		}
		instance.local = instance.parts.Matrix()
		if err := p.place(instance); err != nil {
			return fmt.Errorf("instance %d: %w", i, err)
		}
		instance.presence = n.meshPresence() // unlike a child, it shows the node's own mesh
		n.instances = append(n.instances, instance)
	}
	return nil
}
