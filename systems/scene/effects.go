package scene

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

// leadsTo is the name of a level's portal's exit, which a reload may replace.
var leadsTo = ecs.NewComponentType[string]()

// glass makes a mirror solid.
var glass = &mesh.Material{Invisible: true}

func setOpening(e *ecs.Entry, o *level.Opening, scope *level.Scope) {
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
	leadsTo.SetValue(e, o.To)
}

// linkPortals joins up the portals of one level.
func linkPortals(root *ecs.Entry) {
	var exits level.Names[ecs.Entity]
	var portals []*ecs.Entry
	for e := range leadsTo.Iter(root.World) {
		if c.Within(e, root) {
			exits.Add(c.Name.Peek(e).Scope, c.Name.Peek(e).Name, e.Entity())
			portals = append(portals, e)
		}
	}
	for _, e := range portals {
		if found, err := exits.Find(c.Name.Peek(e).Scope, leadsTo.GetValue(e)); err == nil { // else a plugin has removed it
			c.Opening.Get(e).To = found[0]
		}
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
