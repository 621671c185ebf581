package levels

import (
	"reflect"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/fields"
	"github.com/warren/warren/internal/registry"
)

// member is an entity that every run of the game makes alike: one of a level's,
// or one that a plugin made at startup. A save need not hold it, but only how
// it has changed. Members form a tree, which follows the level's files and not
// the hierarchy of transforms, and each is told from its siblings by description.
type member struct {
	entry    *ecs.Entry // dead once it has been removed
	children []*member
	// describe is nil for a member that code made, and not a statement of a file.
	describe func() description

	// baseline is its saved components as they were when it was made, and mesh is its Triangles.
	baseline []componentValue
	mesh     *mesh.Mesh
}

// componentValue is a copy of a component.
type componentValue struct {
	component ecs.IComponentType
	value     reflect.Value
}

// walk calls visit for a member and all below it, parents first.
func (m *member) walk(visit func(*member)) {
	visit(m)
	for _, child := range m.children {
		child.walk(visit)
	}
}

// remove removes the entities of a member and of all below it.
func (m *member) remove() {
	m.walk(func(m *member) { m.entry.Remove() })
}

// takeBaseline notes how the member is now.
func (m *member) takeBaseline() {
	m.baseline = nil
	m.mesh = meshOf(m.entry)
	for saved := range savedComponents(m.entry) {
		value := fields.Copy(m.entry.Value(saved.Type), fields.Same)
		m.baseline = append(m.baseline, componentValue{saved.Type, value})
	}
}

// baselineOf returns a component as it was made, or the zero Value if the member had none.
func (m *member) baselineOf(component ecs.IComponentType) reflect.Value {
	for _, b := range m.baseline {
		if b.component.ID() == component.ID() {
			return b.value
		}
	}
	return reflect.Value{}
}

// baselineTransform returns the Transform that the member was made with, or the zero value.
func (m *member) baselineTransform() c.TransformData {
	baseline := m.baselineOf(c.Transform)
	if !baseline.IsValid() {
		return c.TransformData{}
	}
	return baseline.Interface().(c.TransformData)
}

// changed reports whether any saved component differs from the baseline.
func (m *member) changed() bool {
	for _, saved := range registry.Saved.Get(m.entry.World).Components {
		baseline := m.baselineOf(saved.Type)
		if m.entry.HasComponent(saved.Type) != baseline.IsValid() {
			return true
		}
		if baseline.IsValid() && !fields.Equal(m.entry.Value(saved.Type), baseline) {
			return true
		}
	}
	return false
}

func meshOf(e *ecs.Entry) *mesh.Mesh {
	if !e.HasComponent(c.Triangles) {
		return nil
	}
	return c.Triangles.Peek(e).Mesh
}

// collecting is the member under which new entities are listed, or nil.
type collecting struct {
	owner     *member
	listening bool
}

var collectors = ecs.NewResource[collecting]()

// collect calls run, and makes each entity that it creates a child of owner.
// With a nil owner they are not collected, even within another call of collect.
func collect(w ecs.World, owner *member, run func()) {
	state := collectors.Get(w)
	if !state.listening {
		state.listening = true
		w.OnCreate(func(w ecs.World, e ecs.Entity) {
			if state.owner != nil {
				state.owner.children = append(state.owner.children, &member{entry: w.Entry(e)})
			}
		})
	}
	outer := state.owner
	state.owner = owner
	defer func() { state.owner = outer }()
	run()
}
