package gltf

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
)

const (
	playerClass = "player"
	doorClass   = "door"
)

var (
	// volumeClasses are those whose mesh only outlines a box.
	volumeClasses = []string{"trigger", "teleporter", "exit"}
	// sliderClasses are those that move their sector.
	sliderClasses = []string{doorClass, "lift", "button"}
	// lengthKeys are the keys of both kinds that measure something in the sector's space.
	lengthKeys = []string{"at", "size", "move", "via", "zone", "zone_at"}
)

// emptyBox is the volume of a node with no mesh. It is what Blender draws for an empty that is shown as a cube.
var emptyBox = geom.Around(geom.Vec{}, geom.Vec{X: 1, Y: 1, Z: 1})

// meshPresence returns whether the node's own mesh collides and shows. One that marks a start or a volume does neither.
func (n *placedNode) meshPresence() presence {
	class := n.properties.class()
	if class == playerClass || slices.Contains(volumeClasses, class) {
		return presence{}.changedBy(n.properties)
	}
	return n.presence
}

// addEntities makes the start and the entities that custom properties ask for.
func (p *parser) addEntities() error {
	for _, n := range p.scene.nodes {
		class := n.properties.class()
		if !n.inScene || class == "" {
			continue
		}
		if class != playerClass {
			entity := desc.Entity{Class: class, Keys: n.entityProperties().keys(), Place: p.Place, Node: n.name}
			n.sector.Entities = append(n.sector.Entities, entity)
		} else if err := n.addStart(); err != nil {
			return n.wrap(err)
		}
	}
	return nil
}

// addStart puts the player's feet at the node, looking along its -Z.
func (n *placedNode) addStart() error {
	keys := n.properties.keys()
	start := desc.NewStart(mgl64.Vec3{}, keys.Number("yaw", 0), true, keys.Positive("eye", 0))
	if keys.Err() != nil {
		return fmt.Errorf("player: %w", keys.Err())
	}
	desc.AddStart(n.sector, start)
	return nil
}

// entityProperties returns the node's properties, and adds those that follow from its name and its shape.
func (n *placedNode) entityProperties() properties {
	all := properties{"name": n.name}
	class := n.properties.class()
	isVolume := slices.Contains(volumeClasses, class)
	if isVolume {
		box := emptyBox
		if n.sector.Mesh != nil {
			box = n.sector.Mesh.Bounds()
		}
		all["at"] = formatVec(box.Centre())
		all["size"] = formatVec(box.Half().Mul(2))
	}
	if class == doorClass && n.sector.Mesh != nil && n.world.Det() != 0 { // it rises by its own height
		bounds := n.world.Box(n.sector.Mesh.Bounds())
		toSector := n.world.Inverse()
		all["move"] = formatVec(toSector.Direction(geom.Up(bounds.Max.Y - bounds.Min.Y)))
	}
	maps.Copy(all, n.properties)
	isSlider := slices.Contains(sliderClasses, class)
	if isVolume || isSlider {
		n.convertLengths(all)
	}
	// A slider is worked through its sector, which has the name. If both had it, a signal would toggle it twice.
	if isSlider && strings.EqualFold(all["name"], n.name) {
		delete(all, "name")
	}
	return all
}

// convertLengths writes the lengths that the node gives in metres into dst, in its sector's units.
// Without it, a cube that was scaled into the shape of a door would have its move scaled too.
func (n *placedNode) convertLengths(dst properties) {
	scale := scaleOf(&n.world)
	if scale.X*scale.Y*scale.Z == 0 {
		return
	}
	keys := n.properties.keys()
	for _, key := range lengthKeys {
		if metres := desc.Numbers(&keys, key, 3); metres != nil { // the class reports one that is wrong
			dst[key] = formatNumbers(metres[0]/scale.X, metres[1]/scale.Y, metres[2]/scale.Z)
		}
	}
}

func formatVec(v geom.Vec) string { return formatNumbers(v.X, v.Y, v.Z) }
