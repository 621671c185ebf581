package occlusion

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

// The eye is at the origin and looks along -Z, 45 degrees to each side.
var (
	ahead  = geom.Vec{Z: -1}
	window = []geom.Vec{{X: -1, Y: -1, Z: -1}, {X: 1, Y: -1, Z: -1}, {X: 1, Y: 1, Z: -1}, {X: -1, Y: 1, Z: -1}}
	planes = []geom.Plane{
		{Normal: geom.Vec{X: 1, Z: -1}}, {Normal: geom.Vec{X: -1, Z: -1}},
		{Normal: geom.Vec{Y: 1, Z: -1}}, {Normal: geom.Vec{Y: -1, Z: -1}},
		{Normal: ahead, Offset: -0.1},
	}
	gray = mesh.Plain(0.5, 0.5, 0.5)
)

const pixel = 1.0 / 500

// addWall adds a parallelogram, cut into tiles by tiles, of which it leaves out those that skip returns true for.
func addWall(b *mesh.Builder, m *mesh.Material, corner, across, up geom.Vec, tiles int, skip func() bool) {
	at := func(x, y int) mgl64.Vec3 {
		return corner.AddScaled(across, float64(x)/float64(tiles)).AddScaled(up, float64(y)/float64(tiles)).Mgl()
	}
	for x := range tiles {
		for y := range tiles {
			if skip == nil || !skip() {
				b.Flat(m, at(x, y), at(x+1, y), at(x+1, y+1), at(x, y+1))
			}
		}
	}
}

func occludersOf(m *mesh.Mesh) []Occluder {
	var finder Finder
	return finder.Find(m, 0, uint32(m.Len()), 0)
}

func bufferOf(m *mesh.Mesh) *Buffer {
	var buffer Buffer
	buffer.Reset(ahead, window, planes, pixel)
	place := geom.Identity()
	for _, occluder := range occludersOf(m) {
		buffer.Add(&occluder, &place, 1)
	}
	return &buffer
}

// blocked reports, by brute force, whether a triangle lies between the eye and a point.
func blocked(m *mesh.Mesh, p geom.Vec) bool {
	for face := range uint32(m.Len()) {
		a, b, c := m.Corners(face)
		u, v, w := a.Cross(b).Dot(p), b.Cross(c).Dot(p), c.Cross(a).Dot(p)
		normal := b.Sub(a).Cross(c.Sub(a))
		share := normal.Dot(a) / normal.Dot(p)
		if (min(u, v, w) >= 0 || max(u, v, w) <= 0) && share > 0 && share < 1 {
			return true
		}
	}
	return false
}

func randomVec(r *rand.Rand) geom.Vec {
	return geom.Vec{X: 2*r.Float64() - 1, Y: 2*r.Float64() - 1, Z: 2*r.Float64() - 1}
}

func randomWalls(r *rand.Rand) *mesh.Mesh {
	var b mesh.Builder
	for range 12 {
		corner := randomVec(r).Mul(3).Add(geom.Vec{X: -1, Y: -1, Z: -7})
		across, up := randomVec(r).Add(geom.Vec{X: 3}), randomVec(r).Add(geom.Vec{Y: 3})
		addWall(&b, gray, corner, across, up, 1+r.IntN(3), func() bool { return r.IntN(8) == 0 })
	}
	return b.Mesh()
}

// sampleBoxes calls judge with the buffer's answer for random boxes, and whether rays found some of each in sight.
func sampleBoxes(judge func(seed uint64, center geom.Vec, hidden, seen bool)) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 1))
		walls := randomWalls(r)
		buffer := bufferOf(walls)
		for range 200 {
			center, half := randomVec(r).Mul(4).Add(geom.Vec{Z: -11}), 0.02+0.3*r.Float64()
			seen := false
			for i := 0; i < 40 && !seen; i++ {
				seen = !blocked(walls, center.AddScaled(randomVec(r), half))
			}
			judge(seed, center, buffer.Hides(center, geom.Vec{X: half, Y: half, Z: half}), seen)
		}
	}
}

func TestNothingInSightIsHidden(t *testing.T) {
	sampleBoxes(func(seed uint64, center geom.Vec, hidden, seen bool) {
		if hidden && seen {
			t.Errorf("seed %d: the box at %v is hidden, want it shown, since a ray reaches it", seed, center)
		}
	})
}

func TestMostOfWhatIsOutOfSightIsHidden(t *testing.T) {
	found, unseen := 0, 0
	sampleBoxes(func(_ uint64, _ geom.Vec, hidden, seen bool) {
		if !seen {
			unseen++
		}
		if hidden {
			found++
		}
	})
	if unseen < 500 || found < unseen*3/4 {
		t.Errorf("%d of %d boxes out of sight are hidden, want three quarters of at least 500", found, unseen)
	}
}

func TestASlitStaysOpenAndASeamDoesNot(t *testing.T) {
	for gap, want := range map[float64]bool{0: true, pixel / 20: false, pixel: false} {
		var b mesh.Builder
		addWall(&b, gray, geom.Vec{X: -2, Y: -2, Z: -1}, geom.Vec{X: 2}, geom.Up(4), 1, nil)
		addWall(&b, gray, geom.Vec{X: gap, Y: -3, Z: -1}, geom.Vec{X: 2}, geom.Up(6), 1, nil)
		if got := bufferOf(b.Mesh()).Hides(geom.Vec{Z: -9}, geom.Vec{X: 1, Y: 1, Z: 1}); got != want {
			t.Errorf("behind a gap of %v: got hidden %v, want %v", gap, got, want)
		}
	}
}

func TestTilesMergeIntoOneOccluder(t *testing.T) {
	var b mesh.Builder
	addWall(&b, gray, geom.Vec{}, geom.Vec{X: 3, Z: 4}, geom.Up(2), 8, nil)
	got := occludersOf(b.Mesh())
	if len(got) != 1 || len(got[0].Corners) != 4 || math.Abs(got[0].Area-10) > 1e-6 {
		t.Errorf("got %+v, want one with 4 corners and an area of 10", got)
	}
}

func TestWhatLetsSightThroughIsNoOccluder(t *testing.T) {
	for _, m := range []*mesh.Material{
		{Transparency: 0.5}, {Invisible: true}, {Texture: &mesh.Texture{Frames: mesh.Placeholder().Frames, Alpha: mesh.CutOut}},
		{Blending: mesh.BlendMask, Texture: mesh.Placeholder()}, {Blending: mesh.BlendAlpha}, {Blending: mesh.BlendAdd},
	} {
		var b mesh.Builder
		addWall(&b, m, geom.Vec{}, geom.Vec{X: 3}, geom.Up(2), 1, nil)
		if got := occludersOf(b.Mesh()); len(got) > 0 {
			t.Errorf("%+v: got %d occluders, want none", m, len(got))
		}
	}
}
