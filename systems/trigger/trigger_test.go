package trigger_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/systems/transform"
	"github.com/warren/warren/systems/trigger"
)

// rig is a world with triggers and bodies but no physics. It logs the events.
type rig struct {
	*engine.App
	t       testing.TB
	entered []c.Contact
	exited  []c.Contact
}

func newRig(t testing.TB) *rig {
	t.Helper()
	app, err := engine.New(transform.Plugin{}, trigger.Plugin{})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{App: app, t: t}
	c.Entered.Subscribe(app.World, func(_ ecs.World, contact c.Contact) { r.entered = append(r.entered, contact) })
	c.Exited.Subscribe(app.World, func(_ ecs.World, contact c.Contact) { r.exited = append(r.exited, contact) })
	return r
}

func (r *rig) tick() {
	r.entered = r.entered[:0]
	r.exited = r.exited[:0]
	if err := r.Step(engine.TickLength); err != nil {
		r.t.Fatal(err)
	}
}

// addTrigger adds a cube of side 2 at a point of the X axis.
func (r *rig) addTrigger(x float64) *ecs.Entry {
	e := r.World.Spawn()
	c.Transform.SetValue(e, c.At(mgl64.Vec3{x, 0, 0}))
	c.Trigger.SetValue(e, geom.Around(geom.Vec{}, geom.Vec{X: 1, Y: 1, Z: 1}))
	return e
}

func (r *rig) addBody(x float64) *ecs.Entry {
	e := r.World.Spawn(c.Body)
	c.Transform.SetValue(e, c.At(mgl64.Vec3{x, 0, 0}))
	return e
}

func occupants(e *ecs.Entry) []ecs.Entity {
	if !e.HasComponent(c.Occupants) {
		return nil
	}
	return c.Occupants.GetValue(e)
}

func TestRestoredOccupantsDoNotEnterAgain(t *testing.T) {
	r := newRig(t)
	volume := r.addTrigger(0)
	body := r.addBody(0)
	c.Occupants.SetValue(volume, []ecs.Entity{body.Entity()})
	r.tick()
	if len(r.entered)+len(r.exited) != 0 {
		t.Errorf("got Entered %v and Exited %v, want neither", r.entered, r.exited)
	}
}

func TestSyncOccupantsSeesMovesAtOnceAndSendsNothing(t *testing.T) {
	r := newRig(t)
	left := r.addTrigger(0)
	reached := r.addTrigger(50)
	body := r.addBody(0)
	r.tick()
	c.Transform.Get(reached).Teleport(mgl64.Vec3{10, 0, 0})
	c.Transform.Get(body).Teleport(mgl64.Vec3{10, 0, 0})
	c.SyncOccupants.Publish(r.World, struct{}{})
	c.SyncOccupants.ProcessEvents(r.World)
	if left.HasComponent(c.Occupants) || !slices.Equal(occupants(reached), []ecs.Entity{body.Entity()}) {
		t.Errorf("got occupants %v and %v, want none and %v", occupants(left), occupants(reached), body.Entity())
	}
	r.tick()
	if len(r.entered)+len(r.exited) != 0 {
		t.Errorf("got Entered %v and Exited %v, want neither", r.entered, r.exited)
	}
}

func TestARemovedBodyExitsThoughItsIndexIsReused(t *testing.T) {
	r := newRig(t)
	volume := r.addTrigger(0)
	old := r.addBody(0)
	r.tick()
	old.Remove()
	fresh := r.addBody(0)
	r.tick()
	wantEntered := []c.Contact{{Entity: volume.Entity(), Body: fresh.Entity()}}
	wantExited := []c.Contact{{Entity: volume.Entity(), Body: old.Entity()}}
	if !slices.Equal(r.entered, wantEntered) || !slices.Equal(r.exited, wantExited) {
		t.Errorf("got Entered %v and Exited %v, want %v and %v", r.entered, r.exited, wantEntered, wantExited)
	}
}

func TestEventsAndOccupantsMatchBruteForce(t *testing.T) {
	r := newRig(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		r.addTrigger(random.Float64() * 20)
		r.addBody(random.Float64() * 20)
	}
	var before []c.Contact
	for tick := range 300 {
		for e := range c.Transform.Iter(r.World) {
			if random.IntN(10) == 0 {
				c.Transform.Get(e).Teleport(mgl64.Vec3{random.Float64() * 20, 0, 0})
			}
		}
		r.tick()

		var got, want []c.Contact
		for volume := range c.Trigger.Iter(r.World) {
			for _, body := range occupants(volume) {
				got = append(got, c.Contact{Entity: volume.Entity(), Body: body})
			}
			for body := range c.Body.Iter(r.World) {
				if math.Abs(c.Position(body).X()-c.Position(volume).X()) <= 1+c.Body.Get(body).Radius {
					want = append(want, c.Contact{Entity: volume.Entity(), Body: body.Entity()})
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("tick %d: got occupants %v, want %v", tick, got, want)
		}
		if entered := without(want, before); !slices.Equal(r.entered, entered) {
			t.Fatalf("tick %d: got Entered %v, want %v", tick, r.entered, entered)
		}
		if exited := without(before, want); !slices.Equal(r.exited, exited) {
			t.Fatalf("tick %d: got Exited %v, want %v", tick, r.exited, exited)
		}
		before = want
	}
}

func without(all, unwanted []c.Contact) []c.Contact {
	return slices.DeleteFunc(slices.Clone(all), func(contact c.Contact) bool {
		return slices.Contains(unwanted, contact)
	})
}

func TestStandingInATriggerAllocatesNothing(t *testing.T) {
	r := newRig(t)
	r.addTrigger(0)
	r.addBody(0)
	r.tick()
	if got := testing.AllocsPerRun(20, r.tick); got != 0 {
		t.Errorf("got %v allocations a tick, want 0", got)
	}
}

func BenchmarkIdleTriggers(b *testing.B) {
	for _, count := range []int{100, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := newRig(b)
			for i := range count {
				r.addTrigger(float64(3 * i))
			}
			r.addBody(0)
			r.tick()
			for b.Loop() {
				r.tick()
			}
		})
	}
}
