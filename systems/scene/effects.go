package scene

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

// portal is one whose exit may not have been made yet.
type portal struct {
	entry *ecs.Entry
	scope *level.Scope
	to    string
}

// glass makes a mirror solid.
var glass = &mesh.Material{Invisible: true}

func (s *spawner) opening(e *ecs.Entry, o *level.Opening, scope *level.Scope) {
	data := c.OpeningData{Tint: o.Tint}
	for i, p := range o.Corners {
		data.Corners[i] = geom.V(p)
	}
	if c.Opening.SetValue(e, data); o.Name == "" {
		var b mesh.Builder
		b.Flat(glass, o.Corners[:]...)
		c.Triangles.SetValue(e, c.TrianglesData{Mesh: b.Mesh()})
		return
	}
	c.Name.SetValue(e, c.NameData{Name: o.Name, Scope: scope})
	s.exits.Add(scope, o.Name, e.Entity())
	s.portals = append(s.portals, portal{e, scope, o.To})
}

func (s *spawner) linkPortals() {
	for _, p := range s.portals {
		exits, _ := s.exits.Find(p.scope, p.to) // the level has been checked
		c.Opening.Get(p.entry).To = exits[0]
	}
}

// setAir gives an entity a level's ambient light, sky and fog.
func setAir(e *ecs.Entry, air level.Air) {
	setOrRemove(e, c.Ambient, air.Ambient)
	setOrRemove(e, c.Sky, air.Sky)
	setOrRemove(e, c.Fog, air.Fog)
}

func setOrRemove[T any](e *ecs.Entry, component *ecs.ComponentType[T], value *T) {
	if value == nil {
		e.RemoveComponent(component)
	} else {
		component.Set(e, value)
	}
}
