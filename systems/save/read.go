package save

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

// decoded is a component that waits for its entity.
type decoded struct {
	owner ecs.Entity // as saved
	value reflect.Value
	set   func(*ecs.Entry)
}

// Read starts the level afresh and makes it as it was saved. After an error, nothing has changed.
func Read(w ecs.World, name string) error {
	g, err := open(name)
	if err != nil {
		return err
	}
	var values []decoded
	registered := *c.Saved.Get(w)
	for _, record := range g.Entities {
		for _, kind := range slices.Sorted(maps.Keys(record.Components)) {
			i := slices.IndexFunc(registered, func(s c.SavedComponent) bool { return s.Name == kind })
			if i < 0 {
				return fmt.Errorf("%s holds the component %q, which this game does not know", name, kind)
			}
			value, set, err := registered[i].Decode(record.Components[kind])
			if err != nil {
				return fmt.Errorf("%s: the component %q: %w", name, kind, err)
			}
			values = append(values, decoded{record.Entity, value, set})
		}
	}

	if player, ok := c.Player.First(w); ok && player.HasComponent(c.Camera) { // its lens is a setting
		defer func(fov float64) { c.Camera.Get(player).FOV = fov }(c.Camera.Get(player).FOV)
	}
	now := g.populate(w)
	for _, d := range values {
		if e := w.Entry(now[d.owner]); e.Valid() {
			relink(d.value, now)
			if d.set(e); e.HasComponent(c.Transform) {
				c.Transform.Get(e).Jump = true
			}
		}
	}
	Loaded.Publish(w, struct{}{})
	return nil
}

// populate gives the world the entities that it had, and returns what each is called now.
func (g *game) populate(w ecs.World) map[ecs.Entity]ecs.Entity {
	doomed := slices.DeleteFunc(slices.Collect(maps.Keys(stateful(w))), func(e *ecs.Entry) bool { return e.HasComponent(c.Identified) })
	slices.SortFunc(doomed, func(a, b *ecs.Entry) int { return a.Entity().Index() - b.Entity().Index() })
	for _, e := range doomed {
		e.Remove()
	}
	c.Restart.Publish(w, struct{}{})
	c.Restart.ProcessEvents(w)

	identified, now := map[c.Identity]ecs.Entity{}, map[ecs.Entity]ecs.Entity{}
	for e := range c.Identified.Iter(w) {
		identified[c.Identified.GetValue(e)] = e.Entity()
	}
	for _, id := range g.Removed {
		w.Remove(identified[id])
	}
	for _, record := range g.Entities {
		if now[record.Entity] = identified[record.Identity]; record.Identity == 0 {
			now[record.Entity] = w.Create()
		}
		for _, saved := range *c.Saved.Get(w) {
			if record.Components[saved.Name] == nil && saved.Component != ecs.IComponentType(c.Transform) {
				w.Entry(now[record.Entity]).RemoveComponent(saved.Component)
			}
		}
	}
	return now
}

// relink renames every entity within a value. One that was not saved becomes Null.
func relink(v reflect.Value, now map[ecs.Entity]ecs.Entity) {
	switch v.Kind() {
	case reflect.Uint64:
		if v.Type() == reflect.TypeFor[ecs.Entity]() && v.CanSet() {
			v.SetUint(uint64(now[ecs.Entity(v.Uint())]))
		}
	case reflect.Pointer:
		relink(v.Elem(), now)
	case reflect.Struct:
		for i := range v.NumField() {
			relink(v.Field(i), now)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			relink(v.Index(i), now)
		}
	case reflect.Map:
		if v.IsNil() || !v.CanSet() {
			return
		}
		fresh := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			pair := [2]reflect.Value{key, value}
			for i, old := range pair {
				pair[i] = reflect.New(old.Type()).Elem()
				pair[i].Set(old)
				relink(pair[i], now)
			}
			fresh.SetMapIndex(pair[0], pair[1])
		}
		v.Set(fresh)
	default:
	}
}
