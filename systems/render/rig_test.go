//go:build cgo

package render_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/camera"
	"github.com/warren/warren/systems/internal/drawing"
	"github.com/warren/warren/systems/playtest"
)

// puppet is a rigged mesh whose pose a test sets.
type puppet struct {
	mesh  *mesh.Mesh
	pose  mesh.Pose
	asked int
}

func (p *puppet) Pose() *mesh.Pose {
	p.asked++
	return &p.pose
}

// newPuppet returns loose triangles, each of which follows some joints and morph targets as a whole.
func newPuppet(random *rand.Rand, sets, targets int) *puppet {
	const triangles, joints = 12, mesh.MaxJoints
	var b mesh.Builder
	material := mesh.Plain(0.9, 0.6, 0.3)
	material.Specular = mesh.RGB{0.2, 0.2, 0.2} // so that a rigid copy gets no lightmap either
	point := func() uint32 {
		at := geom.Vec{X: between(random, -1, 1), Y: between(random, 0.8, 2), Z: between(random, -1, 1)}
		return b.NewPoint(&mesh.Vertex{Position: at.Mgl()})
	}
	for range triangles {
		b.Join(material, point(), point(), point())
	}
	m, sources := b.MeshWithSources()
	m.Rig = &mesh.Rig{}
	if sets > 0 {
		m.Rig.Joints = make([]mesh.Joint, joints)
	}
	for set := range sets {
		influences := make([]mesh.Influence, len(sources))
		for i, source := range sources {
			for k := range 4 {
				influences[i].Joints[k] = uint8(int(source/3)*53 + 4*set + k + 251)
				influences[i].Weights[k] = float32(k+1) / 10 / float32(sets)
			}
		}
		m.Rig.Influences = append(m.Rig.Influences, influences)
	}
	for target := range targets {
		offsets := make([][3]float32, len(sources))
		for i, source := range sources {
			offsets[i][(int(source/3)+target)%3] = 0.3
		}
		m.Rig.Targets = append(m.Rig.Targets, mesh.MorphTarget{Positions: offsets})
	}
	return &puppet{mesh: m, pose: *m.Rig.BindPose()}
}

// strike turns all joints alike, so that normals stay true, and moves each its own way.
func (p *puppet) strike(random *rand.Rand) {
	sin, cos := math.Sincos(between(random, 0, 6))
	shift := func() float32 { return float32(between(random, -0.8, 0.8)) }
	for i := range p.pose.Joints {
		p.pose.Joints[i] = mesh.JointMatrix{
			{float32(cos), 0, float32(sin), shift()}, {0, 1, 0, shift()}, {float32(-sin), 0, float32(cos), shift()},
		}
	}
	for i := range p.pose.Weights {
		p.pose.Weights[i] = shift() * float32(random.IntN(2))
	}
	p.pose.Version++
}

// rigid returns the puppet's present shape as an ordinary mesh.
func (p *puppet) rigid() *mesh.Mesh { return mesh.New(p.mesh.Posed(&p.pose).Triangles()) }

func (p *puppet) spawn(g *playtest.Game, x, z float64) *ecs.Entry {
	e := spawnMesh(g, p.mesh, x, z)
	g.Play("1") // in which the animation plugin finds that no Animator poses it
	drawing.Posed.SetValue(e, drawing.PosedData{Poser: p, Bounds: geom.Box{Min: geom.Up(-0.8), Max: geom.Up(1.2)}.Grown(2.8)})
	return e
}

func stage(floor string) string {
	const mirror = "MIRROR\n-6 0 -4\n6 0 -4\n6 5 -4\n-6 5 -4\n"
	const low = "0 -9 0\n1 -9 0\n1 -9 1\n0 -9 1\n" // so that the world's box, which shadow maps fit, holds a puppet's
	const lights = "SUN toward=1,-2,0.5 intensity=0.5\nLIGHT at=-2,5,2 range=14\n"
	return person + lights + model{floorPanel(9)}.text(floor) + low + mirror
}

var beforeStage = poseOf(3, 4, 7, 15, -25)

func TestARiggedMeshLooksLikeItsPoseMadeRigid(t *testing.T) {
	for seed, test := range []struct {
		sets, targets int
		floor         string
	}{{1, 0, ""}, {2, 3, "specular=0.1,0.1,0.1"}, {0, 4, ""}} {
		random := rand.New(rand.NewPCG(uint64(seed), 22))
		g, judge := drawn(t, stage(test.floor)), drawn(t, stage(test.floor))
		p := newPuppet(random, test.sets, test.targets)
		p.spawn(g, 0, 0)
		rigid := spawnMesh(judge, nil, 0, 0)
		last := liveShot(g, beforeStage)
		for range 4 {
			p.strike(random)
			c.Triangles.Get(rigid).Mesh = p.rigid()
			got := liveShot(g, beforeStage)
			if playtest.Difference(got, last, 20) < 0.005 {
				t.Fatalf("%+v: a new pose changes next to nothing", test)
			}
			if share := playtest.Difference(got, liveShot(judge, beforeStage), 8); share > 0.001 {
				t.Errorf("%+v: %v of the picture differs, want next to none", test, share)
			}
			last = got
		}
	}
}

func TestARiggedMeshOutOfSightIsNotPosed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 23))
	g, p := drawn(t, stage("")), newPuppet(random, 1, 0)
	p.spawn(g, 0, 0)
	liveShot(g, beforeStage)
	camera.Hold(g.World, poseOf(0, 2, 20, 180, 20))
	for range 5 {
		p.asked = 0
		p.strike(random)
		playFrames(t, g, 1)
	}
	if p.asked > 0 {
		t.Errorf("its pose was asked for %d times in a frame, want 0", p.asked)
	}

	fresh := drawn(t, stage(""))
	p.spawn(fresh, 0, 0)
	wantSame(t, "on looking back", liveShot(g, beforeStage), liveShot(fresh, beforeStage), 0)
}

func TestTheShadowOfARiggedMeshFollowsItsPoseWhereverTheEyeTurns(t *testing.T) {
	for i, light := range []string{"SUN toward=2,-1,0\n", "LIGHT at=-6,4,0 range=11\n"} {
		world := person + light + model{floorPanel(30)}.text([]string{"", "specular=0.1,0.1,0.1"}[i])
		random := rand.New(rand.NewPCG(uint64(i), 26))
		g, p := drawn(t, world), newPuppet(random, 1, 0)
		p.spawn(g, 0, 0)
		liveShot(g, beforeStage)
		unasked := 0
		for step := range 10 {
			pose := poseOf(between(random, -14, 14), 2, between(random, -14, 14), float64(step*100), -40)
			p.strike(random)
			liveShot(g, pose) // which has to ask, to learn that the pose has changed
			p.strike(random)
			p.asked = 0
			got := liveShot(g, pose)
			if p.asked == 0 {
				unasked++
			}
			fresh := drawn(t, world)
			p.spawn(fresh, 0, 0)
			wantSame(t, fmt.Sprint(light, pose), got, liveShot(fresh, pose), 0)
		}
		if unasked == 0 {
			t.Errorf("%s: it was posed in every view, want it left alone where its shadow cannot show", light)
		}
	}
}

func TestARiggedMeshIsLitByAMapAndCastsItsShadowThere(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 24))
	g, judge := playMap(t, "_sunlight=200|_minlight=40", "", ""), playMap(t, "_sunlight=200|_minlight=40", "", "")
	p := newPuppet(random, 1, 0)
	p.spawn(g, 0, 0)
	p.strike(random)
	spawnMesh(judge, p.rigid(), 0, 0)
	got, want := g.ShotFrom(0, 0.1, 0, 0, -90), judge.ShotFrom(0, 0.1, 0, 0, -90)
	if shadow := lightOf(got)[0]; shadow > 190 {
		t.Errorf("got %.0f under it, want a shadow", shadow)
	}
	wantSame(t, "the floor under it", got, want, 2)
	if above := brightestRed(g.ShotFrom(0, 4, 0, 0, -90)); above < 150 {
		t.Errorf("got at most %d from above, want its own color in sunlight", above)
	}
}

func TestWhatACharacterWearsLeavesItsLightAlone(t *testing.T) {
	shot := func(isDressed bool) *image.RGBA {
		g := playMap(t, "_sunlight=200", "", "")
		newPuppet(rand.New(rand.NewPCG(2, 24)), 1, 0).spawn(g, 0, 0)
		if isDressed { // both cover the middle of its box, where its probe is
			var b mesh.Builder
			b.Box(mesh.Plain(1, 1, 1), mgl64.Vec3{-0.02, -0.02, -0.02}, mgl64.Vec3{0.02, 0.4, 0.02})
			spawnMesh(g, b.Mesh(), 0, 0)
			b.Box(mesh.Plain(1, 1, 1), mgl64.Vec3{-0.03, -0.03, -0.03}, mgl64.Vec3{0.03, 0.4, 0.03})
			part := &puppet{mesh: b.Mesh()}
			part.mesh.Rig = &mesh.Rig{}
			part.spawn(g, 0, 0)
		}
		return g.ShotFrom(0, 3, 1.5, 0, -35)
	}
	bare := shot(false)
	if share := playtest.Difference(shot(true), bare, 8); share > 0.03 || brightestRed(bare) < 150 {
		t.Errorf("%v of the picture differs, and it has up to %d; want next to none, in sunlight", share, brightestRed(bare))
	}
}

func TestTheStrongestMorphTargetsBendNormals(t *testing.T) {
	const targets = 40
	m := pane(mesh.Plain(1, 1, 1), 1, 0)
	m.Rig = &mesh.Rig{}
	for range targets {
		still := make([][3]float32, len(m.Points))
		m.Rig.Targets = append(m.Rig.Targets, mesh.MorphTarget{Positions: still})
	}
	m.Rig.Targets[targets-1].Normals = slices.Repeat([][3]float32{{1, 0, 0}}, len(m.Points))
	p := &puppet{mesh: m, pose: mesh.Pose{Weights: slices.Repeat([]float32{0.1}, targets)}}
	p.pose.Weights[targets-1] = 0.75
	g := playtest.NewDrawn(t, 33, 33, playtest.World("AMBIENT 0 0 0\nSUN toward=0,0,-1\n"+aside))
	p.spawn(g, 0, 0)
	const want = 0.8 // the cosine of (0.75, 0, 1)
	if got := g.ShotFrom(0, 0, 1, 0, 0).RGBAAt(16, 16).R; levelsApart(got, want) > 1 {
		t.Errorf("got %d, want %d", got, encoded(want))
	}
}

func TestMirroredJointsLeaveAMeshRightSideOut(t *testing.T) {
	material := mesh.Plain(1, 1, 1)
	material.OneSided = true
	m := pane(material, 1, 0)
	whole := mesh.Influence{Weights: [4]float32{1}}
	m.Rig = &mesh.Rig{Joints: make([]mesh.Joint, 1)}
	m.Rig.Influences = append(m.Rig.Influences, slices.Repeat([]mesh.Influence{whole}, len(m.Points)))
	p := &puppet{mesh: m, pose: *m.Rig.BindPose()}
	p.pose.Joints[0][0][0] = -1
	g := playtest.NewDrawn(t, 33, 33, playtest.World("AMBIENT 0 0 0\nSUN toward=0,0,-1\n"+aside))
	p.spawn(g, 0, 0)
	if got := g.ShotFrom(0, 0, 1, 0, 0).RGBAAt(16, 16).R; got < 254 {
		t.Errorf("got %d, want its lit front", got)
	}
}

func TestPosingAllocatesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 25))
	g, p := drawn(t, stage("")), newPuppet(random, 2, 3)
	p.spawn(g, 0, 0)
	camera.Hold(g.World, beforeStage)
	lap := func() {
		for range 10 {
			p.strike(random)
			playFrames(t, g, 1)
		}
	}
	lap()
	lap()
	if allocations := testing.AllocsPerRun(3, lap); allocations > 0 {
		t.Errorf("got %v allocations in 10 frames, want none", allocations)
	}
}
