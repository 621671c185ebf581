package ecs_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
)

var kinds = []*ecs.ComponentType[int]{ecs.NewComponentType(10), ecs.NewComponentType(20), ecs.NewComponentType(30)}

// model is the judge: a world as plain maps, beside the real one.
type model struct {
	world    ecs.World
	values   map[ecs.Entity]map[int]int
	pointers map[ecs.Entity]map[int]*int
	entries  []*ecs.Entry // every entry ever made
	changes  *ecs.Changes // of kinds[0]
	changed  map[ecs.Entity]bool
}

func (m *model) set(e *ecs.Entry, kind, value int) {
	id := e.Entity()
	if m.pointers[id][kind] == nil {
		m.pointers[id][kind] = kinds[kind].Get(e)
	}
	m.values[id][kind] = value
	m.changed[id] = m.changed[id] || kind == 0
}

func (m *model) unset(id ecs.Entity, kind int) {
	_, had := m.values[id][kind]
	m.changed[id] = m.changed[id] || had && kind == 0
	delete(m.values[id], kind)
	delete(m.pointers[id], kind)
}

func (m *model) mutate(t *rapid.T) {
	kind := rapid.IntRange(0, 2).Draw(t, "kind")
	op := rapid.IntRange(0, 3).Draw(t, "op")
	if op == 0 || len(m.entries) == 0 {
		for _, id := range m.world.CreateMany(rapid.SampledFrom([]int{1, 1, 1, 2, 70}).Draw(t, "n"), kinds[kind]) {
			m.values[id] = map[int]int{}
			m.pointers[id] = map[int]*int{}
			m.entries = append(m.entries, m.world.Entry(id))
			m.set(m.world.Entry(id), kind, 10*(kind+1))
		}
		return
	}
	e := m.entries[rapid.IntRange(0, len(m.entries)-1).Draw(t, "entry")]
	switch id := e.Entity(); {
	case op == 1:
		e.Remove()
		m.unset(id, 0)
		delete(m.values, id)
	case op == 2:
		ecs.Remove(e, kinds[kind])
		m.unset(id, kind)
	case m.values[id] != nil:
		value := rapid.Int().Draw(t, "value")
		[]func(*ecs.Entry, ecs.Of[int], *int){ecs.Set[int], ecs.Add[int]}[value&1](e, kinds[kind], &value)
		m.set(e, kind, value)
	}
}

type predicate func(values map[int]int) bool

func drawFilter(t *rapid.T, depth int) (filter.LayoutFilter, predicate) {
	kind := rapid.IntRange(0, 2).Draw(t, "kind")
	has := func(v map[int]int) bool { _, ok := v[kind]; return ok }
	op := rapid.IntRange(0, min(4, 1+3*depth)).Draw(t, "filter")
	switch op {
	case 0:
		return filter.Contains(kinds[kind]), has
	case 1:
		return filter.Exact(kinds[kind : kind+1]), func(v map[int]int) bool { return has(v) && len(v) == 1 }
	}
	a, inA := drawFilter(t, depth-1)
	b, inB := drawFilter(t, depth-1)
	switch op {
	case 2:
		return filter.And(a, b), func(v map[int]int) bool { return inA(v) && inB(v) }
	case 3:
		return filter.Or(a, b), func(v map[int]int) bool { return inA(v) || inB(v) }
	}
	return filter.Not(a), func(v map[int]int) bool { return !inA(v) }
}

func (m *model) matching(matches predicate) []ecs.Entity {
	ids := slices.SortedFunc(maps.Keys(m.values), func(a, b ecs.Entity) int { return a.Index() - b.Index() })
	return slices.DeleteFunc(ids, func(id ecs.Entity) bool { return !matches(m.values[id]) })
}

func (m *model) query(t *rapid.T) {
	f, matches := drawFilter(t, 2)
	q := ecs.NewQuery(f)
	want := m.matching(matches)
	var each, spans []ecs.Entity
	q.Each(m.world, func(e *ecs.Entry) { each = append(each, e.Entity()) })
	for span := range q.Spans(m.world) {
		for _, e := range span.Entries() {
			spans = append(spans, e.Entity())
		}
	}
	if !slices.Equal(each, want) || !slices.Equal(spans, want) || q.Count(m.world) != len(want) {
		t.Fatalf("Each gave %v, Spans %v, Count %d; want %v", each, spans, q.Count(m.world), want)
	}
}

func (m *model) mutateInLoop(t *rapid.T) {
	f, matches := drawFilter(t, 1)
	old := maps.Clone(m.values)
	seen := map[ecs.Entity]bool{}
	steady := m.matching(matches)
	for e := range ecs.NewQuery(f).Iter(m.world) {
		id := e.Entity()
		if seen[id] || old[id] == nil || m.values[id] == nil || !matches(m.values[id]) {
			t.Fatalf("%v was visited twice, new, dead or unmatched", id)
		}
		seen[id] = true
		if len(seen) <= 4 {
			m.mutate(t)
			steady = slices.DeleteFunc(steady, func(id ecs.Entity) bool {
				return m.values[id] == nil || !matches(m.values[id])
			})
		}
	}
	for _, id := range steady {
		if !seen[id] {
			t.Fatalf("%v matched throughout and was skipped", id)
		}
	}
}

func (m *model) drain(t *rapid.T) {
	for e := range m.changes.Drain(m.world) {
		if !m.changed[e.Entity()] {
			t.Fatalf("%v did not change, or came twice", e.Entity())
		}
		m.changed[e.Entity()] = false
	}
	if slices.Contains(slices.Collect(maps.Values(m.changed)), true) {
		t.Fatalf("changes were missed: %v", m.changed)
	}
}

func (m *model) check(t *rapid.T) {
	if m.world.Len() != len(m.values) {
		t.Fatalf("Len is %d, want %d", m.world.Len(), len(m.values))
	}
	for _, e := range m.entries {
		values, alive := m.values[e.Entity()]
		if e.Valid() != alive || m.world.Valid(e.Entity()) != alive {
			t.Fatalf("%v: alive should be %v", e.Entity(), alive)
		}
		for kind, c := range kinds {
			want, has := values[kind]
			if e.HasComponent(c) != has ||
				has && (ecs.GetValue(e, c) != want || c.Get(e) != m.pointers[e.Entity()][kind]) {
				t.Fatalf("%v: component %d is wrong or has moved", e.Entity(), kind)
			}
		}
	}
}

func TestWorldAgreesWithModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &model{
			world: ecs.NewWorld(), changes: ecs.NewChanges(kinds[0]), changed: map[ecs.Entity]bool{},
			values: map[ecs.Entity]map[int]int{}, pointers: map[ecs.Entity]map[int]*int{},
		}
		// Vacant slots on both sides of a page boundary.
		for _, id := range m.world.CreateMany(rapid.SampledFrom([]int{0, 1050}).Draw(t, "vacant")) {
			m.world.Remove(id)
		}
		m.drain(t)
		t.Repeat(map[string]func(*rapid.T){
			"mutate": m.mutate, "query": m.query, "loop": m.mutateInLoop, "drain": m.drain, "": m.check,
		})
	})
}
