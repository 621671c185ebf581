package ecs_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/ecs/filter"
)

type vec struct{ X, Y float64 }

var (
	position = ecs.NewComponentType[vec]().SetName("Position")
	velocity = ecs.NewComponentType(vec{1, 2})
	moving   = ecs.NewQuery(filter.Contains(position, velocity))
)

func ExampleQuery_Spans() {
	w := ecs.NewWorld()
	ball := w.Spawn(position, velocity)
	for span := range moving.Spans(w) {
		p, v := position.Slice(span), velocity.Slice(span)
		for i := range p {
			p[i].X += v[i].X
		}
	}
	fmt.Println(position.GetValue(ball))
	// Output: {1 0}
}

func TestMissingComponentPanicsWithBothNames(t *testing.T) {
	e := ecs.NewWorld().Spawn(velocity)
	defer func() {
		text := fmt.Sprint(recover())
		if !strings.Contains(text, "Position") || !strings.Contains(text, e.Entity().String()) {
			t.Errorf("the panic was %q", text)
		}
	}()
	position.Get(e)
}

func TestCallbacksSeeALivingEntity(t *testing.T) {
	w := ecs.NewWorld()
	calls := 0.0
	w.OnCreate(func(w ecs.World, e ecs.Entity) { calls += velocity.Get(w.Entry(e)).X })
	w.OnRemove(func(w ecs.World, e ecs.Entity) {
		calls += velocity.Get(w.Entry(e)).Y
		w.Remove(e)
	})
	w.Remove(w.Create(velocity))
	if calls != 3 || w.Len() != 0 {
		t.Errorf("calls = %v, Len = %d", calls, w.Len())
	}
}

func TestOnlyWritingAccessToTrackedIsAChange(t *testing.T) {
	health := ecs.NewTracked(100)
	w := ecs.NewWorld()
	e := w.Spawn(health)
	changes := ecs.NewChanges(health)
	count := func() (n int) {
		for range changes.Drain(w) {
			n++
		}
		return n
	}
	first := count()
	_, _ = health.Peek(e), health.GetValue(e)
	afterReading := count()
	*ecs.Get(e, health) -= 10
	ecs.SetValue(e, health, 50)
	if afterWriting := count(); first != 1 || afterReading != 0 || afterWriting != 1 {
		t.Errorf("changes: %d, %d, %d; want 1, 0, 1", first, afterReading, afterWriting)
	}
}

func TestWorldsShareNothing(t *testing.T) {
	score := ecs.NewResource(5)
	var group sync.WaitGroup
	for n := range 4 {
		group.Go(func() {
			w := ecs.NewWorld()
			w.CreateMany(1000*n, position, velocity)
			moving.Each(w, func(*ecs.Entry) { *score.Get(w)++ })
			if got := *score.Get(w); got != 5+1000*n {
				t.Errorf("world %d counted %d", n, got)
			}
		})
	}
	group.Wait()
}

func churn(w ecs.World) {
	e := w.Spawn(position)
	e.AddComponent(velocity)
	e.RemoveComponent(position)
	e.Remove()
}

func TestNothingIsAllocatedPerEntity(t *testing.T) {
	w := ecs.NewWorld()
	w.CreateMany(100, position, velocity)
	if n := testing.AllocsPerRun(10000, func() {
		churn(w)
		for e := range moving.Iter(w) {
			position.Get(e).X++
		}
	}); n != 0 {
		t.Errorf("%v allocations a run", n)
	}
}

func BenchmarkChurn(b *testing.B) {
	w := ecs.NewWorld()
	b.ReportAllocs()
	for b.Loop() {
		churn(w)
	}
}

func addSlices(p, v []vec) {
	for i := range p {
		p[i].X += v[i].X
		p[i].Y += v[i].Y
	}
}

func addSpans(w ecs.World) {
	for span := range moving.Spans(w) {
		addSlices(position.Slice(span), velocity.Slice(span))
	}
}

func addEntries(w ecs.World) {
	for e := range moving.Iter(w) {
		p := position.Get(e)
		v := velocity.Get(e)
		p.X += v.X
		p.Y += v.Y
	}
}

func BenchmarkLoop(b *testing.B) {
	for _, n := range []int{1000, 100000} {
		w := ecs.NewWorld()
		p := make([]vec, n)
		v := make([]vec, n)
		w.CreateMany(n, position, velocity)
		run := func(name string, loop func()) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				for b.Loop() {
					loop()
				}
			})
		}
		run("array", func() { addSlices(p, v) })
		run("spans", func() { addSpans(w) })
		run("iter", func() { addEntries(w) })
	}
}
