//go:build cgo

package culling_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/warren/warren/systems/scene"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/render"
	"github.com/warren/warren/systems/culling"
	"github.com/warren/warren/systems/playtest"
)

// judge compares culled pictures with unculled ones, and counts what was drawn.
type judge struct {
	*playtest.Game
	*site
	t           *testing.T
	drawn, cone int // triangles with all culling, and with only the frustum
	// quick judges by the frustum's picture. With no culling, each of a level's lamps draws the whole level six times.
	quick bool
}

const width, height = 161, 91

func newJudge(t *testing.T, seed uint64) *judge {
	g := playtest.NewDrawn(t, width, height)
	return &judge{Game: g, t: t, site: &site{Rand: rand.New(rand.NewPCG(seed, 1)), world: g.World}}
}

func (j *judge) look(eye vec, yaw, pitch float64) {
	j.t.Helper()
	graphics, frame := c.Graphics.Get(j.World), c.Frame.Get(j.World)
	graphics.Cull = render.CullAll
	got := j.ShotFrom(eye[0], eye[1], eye[2], yaw, pitch)
	j.drawn += frame.Stats.Triangles
	graphics.Cull = render.CullFrustum
	j.Shot()
	j.cone += frame.Stats.Triangles
	if !j.quick {
		graphics.Cull = render.CullNone
	}
	// Where surfaces cross, a pixel or two is a depth tie.
	if pixels := playtest.Difference(got, j.Shot(), 0) * width * height; pixels > 2.5 {
		j.t.Errorf("from %v, yaw %v, pitch %v: %.0f pixels differ", eye, yaw, pitch, pixels)
	}
}

func (j *judge) wantAtMost(share float64) {
	j.t.Helper()
	if got := float64(j.drawn) / float64(j.cone); got > share {
		j.t.Errorf("%.3f of the triangles in view were drawn; want at most %v", got, share)
	}
	j.drawn, j.cone = 0, 0
}

func TestRoomsLookTheSameCulled(t *testing.T) {
	for seed, kind := range []struct {
		tiles      int
		bump, most float64
		scale      vec
		samples    int
	}{
		{1, 0, 0.2, vec{1, 1, 1}, 1}, {1, 0, 0.2, vec{-1, 2, 0.5}, 4},
		{5, 2e-5, 0.2, vec{3, 3, 3}, 1}, {6, 0.004, 0.5, vec{1, 1, -1}, 1},
	} {
		t.Run(fmt.Sprint(kind), func(t *testing.T) {
			j := newJudge(t, uint64(seed))
			c.Graphics.Get(j.World).Samples = kind.samples
			j.rooms(10, kind.tiles, kind.bump)
			e := j.finish()
			c.Transform.Get(e).Scale(kind.scale.Elem())
			c.Transform.Get(e).Rotate(float64(seed)*25, vec{0, 1, 0})
			for i := range 60 {
				eye := vec{j.between(6, 14), j.between(0.1, 1), j.between(6, 14)}
				if i%3 == 0 { // nose against a wall, on either side of the near plane
					eye[0] = 10 + j.between(-0.03, 0.03)
				}
				j.look(c.ToWorld(e, eye), j.between(0, 360), j.between(-30, 30))
			}
			j.wantAtMost(kind.most)
		})
	}
}

// stage is clutter, to put walls before at z = 0 and look at from z = 1.
func stage(t *testing.T) *judge {
	j := newJudge(t, 9)
	j.clutter(400, vec{0, 0, -4}, 3)
	j.wall(j.paint(), vec{-9, -2, -8}, vec{9, -2, -8}, 9, 1, 0)
	j.finish()
	return j
}

func TestThingsShowThroughASlitThinnerThanAPixel(t *testing.T) {
	for _, half := range []float64{0.05, 0.002, 0.0001} {
		j := stage(t)
		j.wall(j.paint(), vec{-9, -2, 0}, vec{-half, -2, 0}, 9, 4, 0)
		j.wall(j.paint(), vec{half, -2, 0}, vec{9, -2, 0}, 9, 4, 0)
		j.finish()
		for _, yaw := range []float64{0, 0.01, 10, 45.4, 45.6, 45.8, -45.6} { // 45.6 is the picture's edge
			j.look(vec{0, 0.5, 1}, yaw, 0)
		}
		j.wantAtMost(0.3)
	}
}

func TestWhatCanBeSeenThroughHidesNothing(t *testing.T) {
	j := stage(t)
	e := j.finish()
	for _, m := range []*mesh.Material{{OneSided: true}, {Transparency: 0.5}, {Invisible: true}} {
		j.wall(m, vec{9, -2, 0}, vec{-9, -2, 0}, 9, 2, 0)
		c.Triangles.Get(e).Mesh = j.Mesh()
		j.look(vec{0, 0.5, 1}, 0, 0)
		if j.drawn < j.cone*8/10 { // the clutter hides a little of itself
			t.Errorf("%+v hid something", m)
		}
	}
}

func TestADoorAsItOpensAndAWallAsItIsEdited(t *testing.T) {
	j := stage(t)
	j.wall(j.paint(), vec{-9, -2, 0}, vec{0, -2, 0}, 9, 3, 0)
	j.wall(j.paint(), vec{0.5, -2, 0}, vec{9, -2, 0}, 9, 3, 0)
	wall := j.finish()
	j.wall(j.paint(), vec{0, -2, 0}, vec{0.5, -2, 0}, 9, 1, 0)
	door := j.finish()
	j.look(vec{0.2, 0.5, 1}, 0, 0)
	j.wantAtMost(0.02)
	for range 20 {
		c.Transform.Get(door).Rotate(4, vec{0, 1, 0})
		j.look(vec{0.2, 0.5, 1}, 0, 0)
	}
	j.wantAtMost(0.5)
	for range 12 {
		c.Triangles.Get(wall).Edit(func(all []mesh.Triangle) []mesh.Triangle { return all[3:] })
		j.look(vec{0.2, 0.5, 1}, 0, 0)
	}
}

func TestFreezingKeepsTheList(t *testing.T) {
	j := stage(t)
	j.ShotFrom(0, 0.5, 1, 0, 0)
	before := c.Frame.Get(j.World).Stats
	c.Controls.Get(j.World).Debug = true
	c.Devices.Get(j.World).Keys = []c.KeyEvent{{Key: "f4", Amount: 1}}
	j.ShotFrom(0, 0.5, 1, 180, 0)
	if got := c.Frame.Get(j.World).Stats; got != before || before.Triangles == 0 {
		t.Errorf("got %+v, want %+v as before", got, before)
	}
}

// crowd adds boxes that share a mesh, and a system that moves some of them.
func crowd(n, moving int) engine.Plugin {
	return engine.Func("crowd", func(app *engine.App) error {
		s := site{Rand: rand.New(rand.NewPCG(1, 1))}
		s.Box(nil, vec{}, vec{0.1, 0.1, 0.1})
		box, all := s.Mesh(), app.World.CreateMany(n, c.Transform)
		for _, id := range all {
			c.Triangles.SetValue(app.World.Entry(id), c.TrianglesData{Mesh: box})
			c.Transform.Get(app.World.Entry(id)).SetPosition(vec{s.between(-30, 30), s.between(0, 2), s.between(-30, 30)})
		}
		app.Add(engine.System{Name: "crowd", Stage: engine.Tick, Run: func(app *engine.App) error {
			for i, id := range all[:moving] {
				way := float64(app.Clock.Tick/200%2*2 - 1)
				c.Transform.Get(app.World.Entry(id)).Translate(vec{float64(i%7 - 3), 0, float64(i%5 - 2)}.Mul(0.004 * way))
			}
			return nil
		}})
		return nil
	})
}

func TestACrowdIsInstanced(t *testing.T) {
	const boxes = 2000
	g := playtest.NewDrawn(t, width, height, crowd(boxes, boxes))
	g.Play("30")
	g.ShotFrom(0, 1, 0, 0, 0)
	frame := c.Frame.Get(g.World)
	inView := 0
	planes := frame.View.Planes(nil)
	for e := range c.Triangles.Iter(g.World) {
		origin := c.RenderTransform.Peek(e).Origin
		outside := func(p geom.Plane) bool { return p.Height(origin.Sub(frame.View.Eye())) < 0 }
		if !slices.ContainsFunc(planes, outside) {
			inView++
		}
	}
	if got := frame.Stats.Instances; frame.Stats.Ranges != 0 || got < inView*9/10 || got > inView*11/10 {
		t.Errorf("got %d draws and %d instances, want none and about %d", frame.Stats.Ranges, got, inView)
	}
}

func TestACrowdLooksTheSameCulled(t *testing.T) {
	j := &judge{Game: playtest.NewDrawn(t, width, height, crowd(4000, 2000)), t: t}
	j.Play("30")
	j.look(vec{0, 1, 0}, 0, 0)
}

func BenchmarkCrowd(b *testing.B) {
	for _, size := range [][2]int{{10_000, 10_000}, {100_000, 100_000}, {10_000, 0}} {
		b.Run(fmt.Sprintf("%d of %d moving", size[1], size[0]), func(b *testing.B) {
			g := playtest.New(b, culling.Plugin{}, crowd(size[0], size[1]))
			_ = g.Step(engine.TickLength / 2) // every frame falls between ticks
			spent := func() (ms float64) {
				for name, total := range g.Timings {
					if name == "culling" || name == "culling.sync" || len(name) >= 9 && name[:9] == "transform" {
						ms += total.Seconds() * 1000
					}
				}
				return ms
			}
			before := spent()
			for b.Loop() {
				_ = g.Step(engine.TickLength)
			}
			b.ReportMetric((spent()-before)/float64(b.N), "transform+culling-ms")
		})
	}
}

func TestTheCorpusLooksTheSameCulled(t *testing.T) {
	names := []string{
		"obj/recastnavigation/dungeon.obj", "obj/wayverb/vault.obj",
		"map/librequake-wad/lq1/maps/src/e2/e2m2.map", "map/librequake-png/lq1/maps/src/e0/lq_e0m1.map",
	}
	for _, name := range names {
		path := "../../../shared/corpus/" + name
		if _, err := os.Stat(path); err != nil {
			t.Skip("no corpus beside the project")
		}
		j := &judge{Game: playtest.NewDrawn(t, width, height, scene.Plugin{Files: []string{path}}), t: t}
		_, hasLights := c.Light.First(j.World)
		for i := range 20 {
			j.quick = hasLights && i > 0
			if j.quick {
				// llvmpipe's centroid of a pixel depends on the order of drawing, which the frustum's list does not share.
				c.Graphics.Get(j.World).Samples = 1
			}
			j.Play("1 look=137,0\n70 forward run")
			j.look(c.Eye(j.Player()).Origin.Mgl(), float64(i)*77, float64(i%5)*10-20)
		}
		t.Log(name, j.drawn, j.cone)
		j.wantAtMost(0.9)
	}
}
