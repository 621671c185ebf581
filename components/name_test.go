package components_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
)

func TestFindAllAgreesWithLookingAtEveryEntity(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	w := ecs.NewWorld()
	var made []*ecs.Entry
	for range 3000 {
		name := fmt.Sprint("n", random.IntN(5))
		made = append(made, w.Spawn())
		e := made[random.IntN(len(made))]
		switch choice := random.IntN(5); {
		case !e.Valid():
		case choice == 0:
			e.Remove()
		case choice == 1:
			e.RemoveComponent(c.Name)
		default:
			c.Name.SetValue(e, c.NameData{Name: name})
		}
		var want []*ecs.Entry
		for e := range c.Name.Iter(w) {
			if c.Name.Peek(e).Name == name {
				want = append(want, e)
			}
		}
		if got, _ := c.FindAll(w, nil, name); !slices.Equal(got, want) {
			t.Fatalf("%s: got %d entities, want these %d in order of index", name, len(got), len(want))
		}
	}
}

func TestWhatWasFoundCanBeRemovedInALoop(t *testing.T) {
	w := ecs.NewWorld()
	for range 5 {
		c.Name.SetValue(w.Spawn(), c.NameData{Name: "rat"})
	}
	rats, _ := c.FindAll(w, nil, "rat")
	for _, rat := range rats {
		rat.Remove()
	}
	if w.Len() != 0 {
		t.Errorf("%d entities are left, want none", w.Len())
	}
}

func TestOneFindStartsNoLeak(t *testing.T) {
	w := ecs.NewWorld()
	_, _ = c.Find(w, "anything")
	heapAfter := func(entities int) int64 {
		for i := range entities {
			e := w.Spawn()
			c.Name.SetValue(e, c.NameData{Name: fmt.Sprint(i)})
			e.Remove()
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const entities = 50_000
	before := heapAfter(1000)
	if grown := heapAfter(entities) - before; grown > entities {
		t.Errorf("the heap grew by %d bytes over %d entities, want under a byte each", grown, entities)
	}
	runtime.KeepAlive(w)
}

func TestRenamingOneEntityDoesNotRebuildTheIndex(t *testing.T) {
	w := ecs.NewWorld()
	for i := range 5000 {
		c.Name.SetValue(w.Spawn(), c.NameData{Name: fmt.Sprint(i)})
	}
	e := w.Spawn()
	allocations := testing.AllocsPerRun(10, func() {
		c.Name.SetValue(e, c.NameData{Name: "changed"})
		_, _ = c.Find(w, "changed")
	})
	if allocations > 20 {
		t.Errorf("got %v allocations among 5,000 names, want a handful", allocations)
	}
}

func TestComponentsOfGeneralTypesHaveTheirOwnNames(t *testing.T) {
	for want, got := range map[string]string{
		"Tint":            c.Tint.Name(),
		"Ambient":         c.Ambient.Name(),
		"Bounce":          c.Bounce.Name(),
		"WorldTransform":  c.WorldTransform.Name(),
		"RenderTransform": c.RenderTransform.Name(),
		"Trigger":         c.Trigger.Name(),
		"UseBox":          c.UseBox.Name(),
		"Occupants":       c.Occupants.Name(),
		"Footsteps":       c.Footsteps.Name(),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
