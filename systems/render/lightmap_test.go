//go:build cgo

package render_test

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/playtest"
)

// person gives a world the usual scale, at which a lightmap's texel is this wide.
const (
	person = "PLAYER at=0,0,30 eye=1.6\n"
	texel  = 1.6 / 8
)

func stats(g *playtest.Game) *c.FrameData { return c.Frame.Get(g.World) }

func wantOnlyLightmaps(t *testing.T, g *playtest.Game) {
	t.Helper()
	if got := stats(g).Stats; got.Texels == 0 || got.Lamps > 0 {
		t.Fatalf("got %+v, want all the light in lightmaps", got)
	}
}

// playFrames draws some frames as a player would get them, and returns the work on lightmaps that they took.
func playFrames(t *testing.T, g *playtest.Game, count int) (work int) {
	t.Helper()
	for range count {
		if err := g.Step(engine.TickLength); err != nil {
			t.Fatal(err)
		}
		work += stats(g).Stats.LightWork
	}
	return work
}

func between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

// isNearAShadowsEdge reports whether a lamp reaches some of the points around one, and not others.
func isNearAShadowsEdge(m model, l judgedLamp, at touch) bool {
	const radius, steps = 2.2 * texel, 4
	u, v := at.normal.Tangents()
	lit := m.direct(l, at.at, at.normal) > 0
	for i := -steps; i <= steps; i++ {
		for j := -steps; j <= steps; j++ {
			nearby := at.at.AddScaled(u, radius*float64(i)/steps).AddScaled(v, radius*float64(j)/steps)
			if m.direct(l, nearby, at.normal) > 0 != lit {
				return true
			}
		}
	}
	return false
}

func TestLightmapsFollowPhongsFormulaAndTheShadowsOfRays(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 13))
		m := model{floorPanel(9)}
		for i := range 3 {
			foot := geom.Vec{X: float64(5*i - 5), Z: between(random, -4, 2)}
			size := geom.Vec{X: between(random, 1.5, 3), Y: between(random, 1.5, 3), Z: between(random, 1.5, 3)}
			m = append(m, boxPanels(foot, size, random.Float64())...)
		}
		lamps := []judgedLamp{
			{geom.Vec{X: between(random, -6, 6), Y: 5, Z: -7}, 18, 1.5},
			{geom.Vec{X: between(random, -1, 1), Y: 1, Z: between(random, -1, 1)}, 0, 0.3},
		}
		world := person + "AMBIENT 0.2 0.2 0.2\n" + lamps[0].text() + lamps[1].text() + m.text("")
		g := playtest.NewDrawn(t, side, side, playtest.World(world))
		picture := g.ShotFrom(0, 9, 9, 0, -48)
		wantOnlyLightmaps(t, g)

		judged, shadowed := 0, 0
		for i := 0; i < side*side && !t.Failed(); i += 5 {
			x, y := i%side, i/side
			at := m.seen(g, picture, x, y)
			if !m.isInner(g, picture, x, y) || isNearAShadowsEdge(m, lamps[0], at) || isNearAShadowsEdge(m, lamps[1], at) {
				continue
			}
			judged++
			fromLamp := m.direct(lamps[0], at.at, at.normal)
			if fromLamp == 0 {
				shadowed++
			}
			want := linear(0.8) * (linear(0.2) + fromLamp + m.direct(lamps[1], at.at, at.normal))
			if got := picture.RGBAAt(x, y).R; levelsApart(got, want) > 3 {
				t.Errorf("seed %d: got %d at %v, want %d", seed, got, at.at, encoded(want))
			}
		}
		if judged < 300 || shadowed < 10 {
			t.Errorf("seed %d: %d pixels were judged, %d of them in shadow, want more", seed, judged, shadowed)
		}
	}
}

// brightestRed returns the most red in a picture.
func brightestRed(picture *image.RGBA) (most uint8) {
	for i := 0; i < len(picture.Pix); i += 4 {
		most = max(most, picture.Pix[i])
	}
	return most
}

// sealedRoom is a closed box with a stool in it, and a sun and lamps of very different ranges around it.
type sealedRoom struct {
	*playtest.Game
	seed   uint64
	random *rand.Rand
}

// roomKind has options for a sealed room's material and for its lamps, and more statements.
type roomKind struct{ material, lamps, more string }

func newSealedRoom(t *testing.T, seed uint64, thickness float64, kind roomKind) sealedRoom {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 14))
	size, turn := geom.Vec{X: between(random, 4, 8), Y: 3, Z: between(random, 4, 8)}, float64(seed%3)*random.Float64()
	m := append(model{floorPanel(14)}, boxPanels(geom.Vec{}, size, turn)...)
	if thickness > 0 {
		m = append(m, boxPanels(geom.Vec{}, size.Add(geom.Vec{X: 2, Y: 1, Z: 2}.Mul(thickness)), turn)...)
	}
	world := person + "AMBIENT 0.15 0.15 0.15\n" + m.text(kind.material) + kind.more +
		judgedLamp{geom.Vec{X: between(random, -1, 1), Y: 1, Z: between(random, -1, 1)}, 0, 2}.text()
	for _, reach := range []float64{12, 300, 20000} {
		sin, cos := math.Sincos(between(random, 0, 2*math.Pi))
		options := cmp.Or(kind.lamps, "intensity=1.5")
		world += fmt.Sprintf("LIGHT at=%v,%v,%v range=%v %s\n", 6.5*cos, between(random, 0.3, 4), 6.5*sin, reach, options)
	}
	world += "SECTOR stool\n" + boxPanels(geom.Vec{X: 1}, geom.Vec{X: 0.4, Y: 0.5, Z: 0.4}, 0).text(kind.material)
	return sealedRoom{playtest.NewDrawn(t, 192, 108, playtest.World(world)), seed, random}
}

// wantDark looks in four directions, and at the room from outside, where it should be well lit.
func (r sealedRoom) wantDark(t *testing.T) {
	t.Helper()
	ambient := encoded(linear(0.8) * linear(0.15))
	for yaw := 10.0; yaw < 360; yaw += 90 {
		if got := brightestRed(r.ShotFrom(0.3, 1.6, -0.4, yaw, between(r.random, -30, 20))); got != ambient {
			t.Errorf("seed %d, yaw %v: got a pixel of %d, want only the ambient %d", r.seed, yaw, got, ambient)
		}
	}
	if outside := brightestRed(r.ShotFrom(0, 12, 12, 0, -45)); outside < 200 {
		t.Errorf("seed %d: got at most %d outside, want it well lit", r.seed, outside)
	}
}

func TestASealedRoomIsDark(t *testing.T) {
	// From 40 on, the seeds have cuts that end on the floor's border at a slant, or that leave slivers.
	for _, seed := range []uint64{0, 1, 2, 3, 4, 5, 6, 7, 40, 73, 148, 173, 182, 209} {
		thickness := []float64{0, 0, 0.02, 0.3}[seed%4]
		newSealedRoom(t, seed, thickness, roomKind{}).wantDark(t)
	}
}

// Shaders light these, from shadow maps, which leak along the seams of thin walls.
func TestASealedRoomIsDarkUnderShadowMaps(t *testing.T) {
	for seed := range uint64(10) {
		thickness := []float64{0, 0, 0.02, 0.3}[seed%4]
		kind := []roomKind{
			{material: "specular=0.5,0.5,0.5"},
			{lamps: "intensity=9"},
			{lamps: "toward=0,-1,0 cone=250"},
			{more: "LIGHT at=0,3.6,0 range=2\n"},
			{material: "specular=0.5,0.5,0.5", more: "LIGHT at=0,1,0 on=no\n"},
		}[seed%5]
		newSealedRoom(t, seed, thickness, kind).wantDark(t)
	}
}

func TestASealedRoomGetsLightAsSoonAsItsLidMoves(t *testing.T) {
	const glossy = "specular=0.5,0.5,0.5"
	box := boxPanels(geom.Vec{}, geom.Vec{X: 6, Y: 3, Z: 6}, 0)
	isLid := func(p panel) bool { return p.corner.Y > 0 }
	lid := model{box[slices.IndexFunc(box, isLid)]}
	walls := append(slices.DeleteFunc(box, isLid), floorPanel(9))
	world := person + "AMBIENT 0 0 0\nLIGHT at=0,5,0 range=20\nLIGHT name=inner at=0,1,0 on=no\n" +
		walls.text(glossy) + "SECTOR lid\n" + lid.text(glossy)
	g := drawn(t, world)
	down := poseOf(0, 2, 0, 0, -90)
	wantLit := func(when string, want bool) {
		t.Helper()
		playFrames(t, g, 1)
		if got := brightestRed(liveShot(g, down)); got > 100 != want || !want && got > 0 {
			t.Errorf("%s: got up to %d, want it lit: %v", when, got, want)
		}
	}
	wantLit("shut", false)
	for _, x := range []float64{4, 5, 6} {
		c.Transform.Get(g.Find("lid")).SetPosition(mgl64.Vec3{x, 0, 0})
		wantLit("opening", true)
	}
	c.Transform.Get(g.Find("lid")).SetPosition(mgl64.Vec3{})
	playFrames(t, g, 40)
	wantLit("shut again", false)
	c.Light.Get(g.Find("inner")).Off = false
	wantLit("with its own lamp on", true)
}

func TestLightGoesRightUpToAWallThatStandsOnALargerFloor(t *testing.T) {
	m := append(model{floorPanel(9)}, panel{geom.Vec{X: 0.07, Z: -8}, geom.Vec{X: 1, Z: 16}, geom.Up(3), lightGray})
	lamp := judgedLamp{geom.Vec{X: -3, Y: 2}, 14, 1}
	g := playtest.NewDrawn(t, side, side, playtest.World(person+"AMBIENT 0 0 0\n"+lamp.text()+m.text("")))
	picture := g.ShotFrom(-0.4, 1, 0, -90, -50)
	wantOnlyLightmaps(t, g)
	for i := 0; i < side*side && !t.Failed(); i++ {
		at := m.seen(g, picture, i%side, i/side)
		want := linear(0.8) * m.direct(lamp, at.at, at.normal)
		if got := picture.Pix[4*i]; m.isInner(g, picture, i%side, i/side) && levelsApart(got, want) > 3 {
			t.Errorf("got %d at %v, want %d", got, at.at, encoded(want))
		}
	}
}

func TestTheEdgeOfASpotIsAsSharpAsItsFormula(t *testing.T) {
	const height, reach, halfCone = 3, 10, 20 * math.Pi / 180
	m := model{floorPanel(9)}
	spot := "LIGHT at=0,3,0 toward=0,-1,0 cone=40 range=10\n"
	g := playtest.NewDrawn(t, side, side, playtest.World(person+"AMBIENT 0.2 0.2 0.2\n"+spot+m.text("")))
	c.Graphics.Get(g.World).Samples = 1 // the formula is judged at the pixels' centers
	picture := g.ShotFrom(0, 2.5, 0, 0, -90)
	lamp := judgedLamp{geom.Up(height), reach, 1}
	for i := 0; i < side*side && !t.Failed(); i++ {
		at := m.seen(g, picture, i%side, i/side)
		cosine := height / at.at.Sub(lamp.at).Len()
		within := max(0, min((cosine-math.Cos(halfCone))/(0.25*(1-math.Cos(halfCone))), 1))
		want := linear(0.8) * (linear(0.2) + within*within*(3-2*within)*m.direct(lamp, at.at, at.normal))
		if got := picture.Pix[4*i]; levelsApart(got, want) > 3 {
			t.Errorf("got %d at %v, want %d", got, at.at, encoded(want))
		}
	}
}

func TestASpotIsAddedToTheLightmapAndChangesNothingOutsideItsCone(t *testing.T) {
	without := liveShot(drawn(t, litHall), aboveHall)
	g := drawn(t, litHall+"LIGHT name=torch at=-9,2,4 toward=0,-1,0 cone=50 range=30\n")
	for _, x := range []float64{-9, -8, 8, 9} {
		c.Light.Get(g.Find("torch")).At = mgl64.Vec3{x, 2, 4}
		playFrames(t, g, 1)
		picture := liveShot(g, aboveHall)
		var brighter int
		for i := 0; i < len(picture.Pix); i += 4 {
			seen := model{floorPanel(16)}.seen(g, picture, i/4%picture.Rect.Dx(), i/4/picture.Rect.Dx())
			change := int(picture.Pix[i]) - int(without.Pix[i])
			isInCone := seen.at.Sub(geom.Vec{X: x, Z: 4}).Len() < 1.1
			if isInCone && change > 20 {
				brighter++
			} else if !isInCone && (change < -2 || change > 2) {
				t.Fatalf("with the spot at %v, the floor changes by %d at %v", x, change, seen.at)
			}
		}
		if brighter < 50 {
			t.Errorf("with the spot at %v, %d pixels are brighter, want its pool", x, brighter)
		}
	}
}

// litHall has a lamp at each end, and a crate under the west one.
var litHall = person + model{floorPanel(16)}.text("") +
	"LIGHT name=west at=-9,3,0 range=7\nLIGHT name=east at=9,3,0 range=7\n" +
	"SECTOR crate\n" + boxPanels(geom.Vec{X: -8}, geom.Vec{X: 1, Y: 1, Z: 1}, 0).text("")

var aboveHall = poseOf(0, 20, 0, 0, -90)

func TestAShadowFollowsWhatMovesAndOnlyItsTexelsAreRedone(t *testing.T) {
	g := drawn(t, litHall)
	before := liveShot(g, aboveHall)
	firstWork := stats(g).Stats.LightWork
	for i := range 20 {
		c.Transform.Get(g.Find("crate")).SetPosition(mgl64.Vec3{0, 0, 0.1 * float64(i+1)})
		if work := playFrames(t, g, 1); work == 0 || i > 2 && work > firstWork/20 {
			t.Fatalf("frame %d took the work of %d, want some, and far less than the first's %d", i, work, firstWork)
		}
	}
	playFrames(t, g, 1)
	moving := liveShot(g, aboveHall)

	fresh := drawn(t, litHall)
	c.Transform.Get(fresh.Find("crate")).SetPosition(mgl64.Vec3{0, 0, 2})
	want := liveShot(fresh, aboveHall)
	if playtest.Difference(before, want, 20) == 0 {
		t.Fatal("moving the crate changes nothing")
	}
	// At rest, the floor is cut around its foot.
	if share := playtest.Difference(moving, want, 20); share > 0.001 {
		t.Errorf("%v of the picture differs while it moves, want next to none", share)
	}
	playFrames(t, g, 40)
	wantSame(t, "at rest", liveShot(g, aboveHall), want, 0)
	if work := playFrames(t, g, 3); work > 0 {
		t.Errorf("a still scene took the work of %d, want none", work)
	}
}

func TestASignalSwitchesANamedLight(t *testing.T) {
	g := drawn(t, litHall)
	on := liveShot(g, aboveHall)
	toggle := func() *image.RGBA {
		c.Signal.Publish(g.World, c.Contact{Entity: g.Find("east").Entity()})
		playFrames(t, g, 1)
		return liveShot(g, aboveHall)
	}
	startsOff := liveShot(drawn(t, strings.Replace(litHall, "name=east", "name=east on=no", 1)), aboveHall)
	without := liveShot(drawn(t, strings.Replace(litHall, "LIGHT name=east", "// ", 1)), aboveHall)
	wantSame(t, "switched off", toggle(), without, 0)
	wantSame(t, "on=no", startsOff, without, 0)
	wantSame(t, "switched on again", toggle(), on, 0)
}

func TestAWorldWhoseOnlyLightIsOffIsDark(t *testing.T) {
	g := drawn(t, person+model{floorPanel(9)}.text("")+"LIGHT at=0,3,0 on=no\n")
	want := linear(0.8) * linear(0.25)
	if got := brightestRed(g.ShotFrom(0, 2, 0, 0, -90)); levelsApart(got, want) > 1 {
		t.Errorf("got %d, want the ambient %d", got, encoded(want))
	}
}

func TestAPatternHasTenLettersASecond(t *testing.T) {
	world := func(options string) string { return strings.Replace(litHall, "name=east", options, 1) }
	g := drawn(t, world("pattern=mayG"))
	g.Play("3") // to the middle of a letter
	for _, intensity := range []float64{1, 0, 2, 0.5, 1} {
		steady := drawn(t, world(fmt.Sprint("intensity=", intensity)))
		wantSame(t, fmt.Sprint("at ", intensity), liveShot(g, aboveHall), liveShot(steady, aboveHall), 0)
		playFrames(t, g, 6)
	}
}

func TestFlickerAndMovingShadowsAllocateNothing(t *testing.T) {
	g := drawn(t, strings.Replace(litHall, "name=east", "pattern=mz", 1))
	camera.Hold(g.World, aboveHall)
	crate := g.Find("crate")
	lap := func() {
		for i := range 24 {
			c.Transform.Get(crate).SetPosition(mgl64.Vec3{0, 0, math.Sin(float64(i))})
			playFrames(t, g, 1)
		}
	}
	lap()
	lap()
	if allocations := testing.AllocsPerRun(3, lap); allocations > 0 {
		t.Errorf("got %v allocations in 24 frames, want none", allocations)
	}
}

func TestShadersTakeOverUnderASunThatKeepsMoving(t *testing.T) {
	world := person + model{floorPanel(45)}.text("") + "SUN name=sun toward=1,-2,0\n"
	g := drawn(t, world)
	camera.Hold(g.World, aboveHall)
	var work int
	for i := range 12 {
		c.Light.Get(g.Find("sun")).Toward = mgl64.Vec3{1, -2, 0.1 * float64(i+1)}
		work = playFrames(t, g, 1)
	}
	if work > 0 {
		t.Errorf("the last frame took the work of %d, want none", work)
	}
	want := liveShot(drawn(t, strings.Replace(world, "1,-2,0", "1,-2,1.2", 1)), aboveHall)
	wantSame(t, "while it moves", liveShot(g, aboveHall), want, 3)
	if playFrames(t, g, 40) == 0 {
		t.Error("the lightmap was not made again, once the sun stood still")
	}
	wantSame(t, "at rest", liveShot(g, aboveHall), want, 0)
}

func TestCopiesOfAnIncludeHaveTheirOwnLight(t *testing.T) {
	world := person + "AMBIENT 0 0 0\nINCLUDE slab.txt at=-5,0,0\nINCLUDE slab.txt at=5,0,0\nLIGHT at=-5,2,0 range=5\n"
	g := playtest.NewDrawn(t, side, side, playtest.World(world, "slab.txt", model{floorPanel(4)}.text("")))
	picture := g.ShotFrom(0, 17, 0, 0, -90)
	near, far := picture.RGBAAt(side/4, side/2).R, picture.RGBAAt(side*3/4, side/2).R
	if near < 150 || far > 0 || stats(g).Stats.Texels == 0 {
		t.Errorf("got %d under the lamp and %d on the other copy, want one lightmap bright and one dark", near, far)
	}
}

func TestACutOutCastsItsShapeOnALightmap(t *testing.T) {
	world := person + "AMBIENT 0 0 0\nSUN toward=0,-1,0\n" + model{floorPanel(9)}.text("")
	g := playtest.NewDrawn(t, side, side, playtest.World(world))
	halves := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	halves.Pix[3] = 255 // the left half is there
	var b mesh.Builder
	corner := func(u, v float32) mesh.Vertex {
		return mesh.Vertex{Position: mgl64.Vec3{float64(8*u - 4), 6, float64(4 - 8*v)}, UV: [2]float32{u, v}}
	}
	b.Polygon(mesh.Textured(mesh.NewTexture(halves)), corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1))
	spawnMesh(g, b.Mesh(), 0, 0)
	picture := g.ShotFrom(0, 5, 0, 0, -90)
	wantOnlyLightmaps(t, g)
	_, shaded := brightness(g, picture, func(p geom.Vec) bool { return p.X < -2*texel })
	lit, _ := brightness(g, picture, func(p geom.Vec) bool { return p.X > 2*texel })
	if shaded > 0 || lit < 200 {
		t.Errorf("got up to %d under the solid half and at least %d under the hole, want 0 and 200", shaded, lit)
	}
}
