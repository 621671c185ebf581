package levels

import (
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/mesh"
)

// leadsTo holds the name of a portal's exit. It is kept because a reload may replace the exit's entity.
var leadsTo = ecs.NewComponentType[string]()

// mirrorMaterial makes a mirror solid.
var mirrorMaterial = &mesh.Material{Invisible: true}

func setOpening(e *ecs.Entry, o *level.Opening, scope *level.Scope) {
	data := c.OpeningData{Tint: o.Tint}
	for i, p := range o.Corners {
		data.Corners[i] = geom.V(p)
	}
	c.Opening.SetValue(e, data)
	if o.Name == "" {
		var b mesh.Builder
		b.Flat(mirrorMaterial, o.Corners[:]...)
		c.Triangles.SetValue(e, c.TrianglesData{Mesh: b.Mesh()})
		return
	}
	c.Name.SetValue(e, c.NameData{Name: o.Name, Scope: scope})
	leadsTo.SetValue(e, o.To)
}

// linkPortals joins up the portals among a member and all below it.
func linkPortals(top *member) {
	var exits level.Names[ecs.Entity]
	var portals []*ecs.Entry
	top.walk(func(m *member) {
		if e := m.entry; e.HasComponent(leadsTo) && e.HasComponent(c.Name) && e.HasComponent(c.Opening) {
			exits.Add(c.Name.Peek(e).Scope, c.Name.Peek(e).Name, e.Entity())
			portals = append(portals, e)
		}
	})
	for _, e := range portals {
		found, err := exits.Find(c.Name.Peek(e).Scope, leadsTo.GetValue(e))
		if err == nil { // or else a plugin has removed it
			c.Opening.Get(e).To = found[0]
		}
	}
}

// setEnvironment gives the root its level's ambient light, sky and fog.
// A model that is added to a world must not bring daylight with it, so it gets no defaults.
func (in *instance) setEnvironment() {
	e, environment := in.entry, in.source.Environment
	if in.isAdded {
		environment = in.source.OwnEnvironment
	}
	setOrRemove(e, c.Ambient, environment.Ambient)
	setOrRemove(e, c.AmbientSlope, environment.AmbientSlope)
	setOrRemove(e, c.Bounce, environment.Bounce)
	setOrRemove(e, c.QuakeLight, environment.QuakeLight)
	setOrRemove(e, c.Sky, environment.Sky)
	setOrRemove(e, c.ToneMap, environment.ToneMap)
	setOrRemove(e, c.Fog, environment.Fog)
	if environment.Sun != nil {
		c.Light.SetValue(e, *environment.Sun)
	} else if in.hasDefaultSun {
		e.RemoveComponent(c.Light)
	}
	in.hasDefaultSun = environment.Sun != nil
}

func setOrRemove[T any](e *ecs.Entry, component *ecs.ComponentType[T], value *T) {
	if value == nil {
		e.RemoveComponent(component)
	} else {
		component.Set(e, value)
	}
}
