package levels

import (
	"iter"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/registry"
)

// alwaysSaved marks an entity that a save has made, though it has no component
// of the game's. Later saves hold it too, and loading one replaces it.
var alwaysSaved = ecs.NewTag("AlwaysSaved")

// incidental names the components that are saved along with an entity, but are
// no reason to save one. A lamp or a camera that a plugin has made is the
// plugin's to keep, and loading a game leaves it alone.
var incidental = ecs.NewResource[[]string]()

// registerBuiltIn registers the engine's own components. Their names are in saved games.
func registerBuiltIn(w ecs.World) {
	saved := registry.Saved.Get(w)
	first := len(saved.Components)
	c.Save(w, "transform", c.Transform)
	c.Save(w, "camera", c.Camera)
	c.Save(w, "walker", c.Walker)
	c.Save(w, "home", c.Home)
	c.Save(w, "warren.ambient", c.Ambient)
	c.Save(w, "warren.animation", c.Animation)
	c.Save(w, "warren.animator", c.Animator)
	c.Save(w, "warren.attachment", c.Attachment)
	c.Save(w, "warren.ambient-slope", c.AmbientSlope)
	c.Save(w, "warren.bounce", c.Bounce)
	c.Save(w, "warren.tonemap", c.ToneMap)
	c.Save(w, "warren.fog", c.Fog)
	c.Save(w, "warren.hidden", c.Hidden)
	c.Save(w, "warren.input", c.Input)
	c.Save(w, "warren.light", c.Light)
	c.Save(w, "warren.name", c.Name)
	c.Save(w, "warren.occupants", c.Occupants)
	c.Save(w, "warren.opening", c.Opening)
	c.Save(w, "warren.persistent", c.Persistent)
	c.Save(w, "warren.player", c.Player)
	c.Save(w, "warren.tint", c.Tint)
	c.Save(w, "warren.trigger", c.Trigger)
	c.Save(w, "warren.walkbob", c.WalkBob)
	for _, component := range saved.Components[first:] {
		*incidental.Get(w) = append(*incidental.Get(w), component.Name)
	}
	c.Save(w, "body", c.Body)
	c.Save(w, "warren.origin", origin)
	c.Save(w, "warren.saved", alwaysSaved)
}

func isIncidental(w ecs.World, saved registry.SavedComponent) bool {
	return slices.Contains(*incidental.Get(w), saved.Name)
}

// savedComponents yields the registered components that an entity has.
func savedComponents(e *ecs.Entry) iter.Seq[registry.SavedComponent] {
	return func(yield func(registry.SavedComponent) bool) {
		for _, saved := range registry.Saved.Get(e.World).Components {
			if e.HasComponent(saved.Type) && !yield(saved) {
				return
			}
		}
	}
}

// hasState reports whether an entity has a component that is a reason to save it.
func hasState(e *ecs.Entry) bool {
	return slices.ContainsFunc(registry.Saved.Get(e.World).Components, func(saved registry.SavedComponent) bool {
		return e.HasComponent(saved.Type) && !isIncidental(e.World, saved)
	})
}

// isRegistered reports whether saves hold a type of component.
func isRegistered(w ecs.World, component ecs.IComponentType) bool {
	return slices.ContainsFunc(registry.Saved.Get(w).Components, func(saved registry.SavedComponent) bool {
		return saved.Type.ID() == component.ID()
	})
}

// registered returns the type of component that saves know by a name, or nil.
func registered(w ecs.World, name string) ecs.IComponentType {
	for _, saved := range registry.Saved.Get(w).Components {
		if saved.Name == name {
			return saved.Type
		}
	}
	return nil
}
