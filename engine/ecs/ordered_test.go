package ecs_test

import (
	"slices"
	"testing"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
)

type depth int

func (d depth) Order() int { return int(d) }

func TestAnOrderedQueryGoesByOrderAndThenByIndex(t *testing.T) {
	layer := ecs.NewComponentType[depth]()
	shown := ecs.NewTag()
	w := ecs.NewWorld()
	for _, d := range []depth{5, -1, 5, 2, 9} {
		layer.SetValue(w.Spawn(shown), d)
	}
	w.Spawn(shown) // it has no order
	w.Spawn(layer) // it does not match
	doomed, _ := layer.First(w)

	var got []ecs.EntityId
	ecs.NewOrderedQuery[depth](filter.Contains(shown)).EachOrdered(w, layer, func(e *ecs.Entry) {
		got = append(got, e.Id())
		doomed.Remove() // before its turn
	})
	if want := []ecs.EntityId{1, 3, 2, 4}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnEntryPrintsItsComponents(t *testing.T) {
	first := ecs.NewTag("Player")
	second := ecs.NewComponentType[int]()
	e := ecs.NewWorld().Spawn(second, first)
	if got, want := e.String(), "entity 0.1 {Player, int}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	e.Remove()
	if got, want := e.String(), "entity 0.1 (dead)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnOrderedQueryPassesOverWhatStopsMatching(t *testing.T) {
	layer := ecs.NewComponentType[depth]()
	shown := ecs.NewTag()
	excluded := ecs.NewTag()
	query := ecs.NewOrderedQuery[depth](filter.And(filter.Contains(shown), filter.Not(filter.Contains(excluded))))
	for name, change := range map[string]func(*ecs.Entry){
		"it loses a component":     func(e *ecs.Entry) { e.RemoveComponent(shown) },
		"it loses its order":       func(e *ecs.Entry) { e.RemoveComponent(layer) },
		"it gains an excluded one": func(e *ecs.Entry) { e.AddComponent(excluded) },
	} {
		const others = 1500 // they fill several words of a page's mask
		w := ecs.NewWorld()
		for range others {
			w.Spawn(shown, layer)
		}
		last := w.Spawn(shown, layer)
		got := 0
		for range query.IterOrdered(w, layer) {
			got++
			change(last)
		}
		if got != others {
			t.Errorf("%s: got %d entities, want %d", name, got, others)
		}
	}
}
