package ecs_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/warren/warren/engine/ecs"
)

func TestANewEntityTakesTheLowestFreeIndex(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w := ecs.NewWorld()
	occupants := w.CreateMany(2500) // by index; Null where it is free
	for range 5000 {
		if random.IntN(2) == 0 {
			i := random.IntN(len(occupants))
			w.Remove(occupants[i])
			occupants[i] = ecs.Null
			continue
		}
		want := slices.Index(occupants, ecs.Null)
		if want < 0 {
			want = len(occupants)
			occupants = append(occupants, ecs.Null)
		}
		occupants[want] = w.Create()
		if got := occupants[want].Index(); got != want {
			t.Fatalf("got index %d, want %d", got, want)
		}
	}
}

func TestUseIndexesPlacesEntitiesWhereThereIsRoom(t *testing.T) {
	w := ecs.NewWorld()
	w.Create()
	w.UseIndexes([]int{3000, 0, 7, -1})
	var got []int
	for _, e := range w.CreateMany(5) {
		got = append(got, e.Index())
	}
	if want := []int{3000, 1, 7, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("got indexes %v, want %v", got, want)
	}
	got = nil
	for e := range w.All() {
		got = append(got, e.Entity().Index())
	}
	if want := []int{0, 1, 2, 3, 7, 3000}; !slices.Equal(got, want) {
		t.Errorf("a loop visits %v, want %v", got, want)
	}
}

func TestComponentsCanBeCopiedWithoutKnowingTheirTypes(t *testing.T) {
	count := ecs.NewComponentType[int]()
	label := ecs.NewTracked[string]()
	w := ecs.NewWorld()
	from := w.Spawn()
	to := w.Spawn(label)
	count.SetValue(from, 3)
	label.SetValue(from, "three")
	changes := ecs.NewChanges(label)
	_ = slices.Collect(changes.Drain(w))

	for component := range from.Components() {
		to.SetValue(component, from.Value(component))
	}
	if count.GetValue(to) != 3 || label.GetValue(to) != "three" {
		t.Errorf("got %v and %q, want 3 and three", count.GetValue(to), label.GetValue(to))
	}
	if got := slices.Collect(changes.Drain(w)); !reflect.DeepEqual(got, []*ecs.Entry{to}) {
		t.Errorf("%d entities count as changed, want only the one that was written", len(got))
	}
}
