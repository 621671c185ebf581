package levels

import (
	"reflect"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/fields"
	"github.com/warren/warren/internal/registry"
)

// entityCopy holds components in memory, of any type. Unlike a record it can
// hold a mesh or a sound, and cannot be written to a file.
type entityCopy struct {
	components []componentValue
	// isMember is set if it only amends an entity that the level makes.
	isMember bool
	onlyMesh bool // it holds nothing but Triangles
}

// copyEntity copies an entity's components, but for those that the transform
// system works out. It calls mention for each entity that they refer to.
func copyEntity(e *ecs.Entry, mention fields.Rename) *entityCopy {
	result := &entityCopy{}
	for component := range e.Components() {
		if !isDerived(component) {
			value := copyComponent(e.World, componentValue{component, e.Value(component)}, mention)
			result.components = append(result.components, componentValue{component, value})
		}
	}
	return result
}

// isDerived reports whether the transform system works a component out.
func isDerived(component ecs.IComponentType) bool {
	id := component.ID()
	return id == c.WorldTransform.ID() || id == c.RenderTransform.ID() || id == c.PreviousTransform.ID()
}

// copyComponent copies a saved component in depth. What any other points to, such as a mesh, stays shared.
func copyComponent(w ecs.World, v componentValue, rename fields.Rename) reflect.Value {
	if isRegistered(w, v.component) {
		return fields.Copy(v.value, rename)
	}
	return fields.ShallowCopy(v.value, rename)
}

// applyTo gives an entity the components.
func (ec *entityCopy) applyTo(e *ecs.Entry, rename fields.Rename) {
	for _, v := range ec.components {
		e.SetValue(v.component, copyComponent(e.World, v, rename))
	}
}

// restore gives an entity what a level that was left remembers of it.
func (ec *entityCopy) restore(e *ecs.Entry, rename fields.Rename) {
	if ec.onlyMesh {
		ec.applyTo(e, rename)
	} else {
		ec.resetAll(e, rename)
	}
}

// resetAll makes an entity's components those of the copy, and no others.
func (ec *entityCopy) resetAll(e *ecs.Entry, rename fields.Rename) {
	for _, component := range slices.Collect(e.Components()) {
		held := slices.ContainsFunc(ec.components, func(v componentValue) bool { return v.component.ID() == component.ID() })
		if !held && !isDerived(component) {
			e.RemoveComponent(component)
		}
	}
	ec.applyTo(e, rename)
}

// completeUnsaved gives an entity the parts of the copy that are never saved: the
// unregistered components, and the unsaved fields of the registered ones.
func (ec *entityCopy) completeUnsaved(e *ecs.Entry) {
	for _, v := range ec.components {
		value := fields.ShallowCopy(v.value, fields.Same)
		if isRegistered(e.World, v.component) {
			if !e.HasComponent(v.component) {
				continue
			}
			fields.Assign(value, e.Value(v.component))
		}
		e.SetValue(v.component, value)
	}
}

// resetSaved makes an entity's saved components those of the copy, and leaves its others.
func (ec *entityCopy) resetSaved(e *ecs.Entry, rename fields.Rename) {
	held := map[int]bool{}
	for _, v := range ec.components {
		if isRegistered(e.World, v.component) {
			held[v.component.ID()] = true
			resetComponent(e, v.component, fields.Copy(v.value, rename))
		}
	}
	for _, saved := range registry.Saved.Get(e.World).Components {
		if !held[saved.Type.ID()] {
			e.RemoveComponent(saved.Type)
		}
	}
}

// resetComponent sets a component's saved fields. Its others keep what the game has put there.
func resetComponent(e *ecs.Entry, component ecs.IComponentType, value reflect.Value) {
	if e.HasComponent(component) {
		current := fields.ShallowCopy(e.Value(component), fields.Same)
		fields.Assign(current, value)
		value = current
	}
	e.SetValue(component, value)
}

// copyResources copies the saved resources, in the order of their registration.
func copyResources(w ecs.World, mention fields.Rename) []reflect.Value {
	var values []reflect.Value
	for _, saved := range registry.Saved.Get(w).Resources {
		values = append(values, fields.Copy(saved.Value, mention))
	}
	return values
}

// resetResources gives the saved resources the values that copyResources returned.
func resetResources(w ecs.World, values []reflect.Value, rename fields.Rename) {
	for i, value := range values {
		resource := registry.Saved.Get(w).Resources[i].Value
		fields.Assign(resource, fields.Copy(value, rename))
	}
}
