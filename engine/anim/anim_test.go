package anim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
)

const morphTargets = 2

var widths = map[anim.Property]int{anim.Translation: 3, anim.Rotation: 4, anim.Scale: 3, anim.Weights: morphTargets}

func randomVec(random *rand.Rand) geom.Vec {
	return geom.Vec{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
}

func randomRotation(random *rand.Rand) [4]float64 {
	return randomVec(random).Mgl().Vec4(random.NormFloat64()).Normalize()
}

// randomModel has a tree of nodes, and clips with every property and interpolation, some of them constant.
func randomModel(random *rand.Rand) *anim.Model {
	model := &anim.Model{}
	for i := range 6 {
		model.Nodes = append(model.Nodes, anim.Node{
			Name: fmt.Sprint("node", i), Parent: random.IntN(i+1) - 1,
			Translation: randomVec(random), Rotation: randomRotation(random), Scale: geom.Vec{X: 1, Y: 1, Z: 1},
			Weights: []float32{random.Float32(), random.Float32()},
		})
	}
	for i := range 3 {
		clip := &anim.Clip{Name: fmt.Sprint("clip", i)}
		for node := range model.Nodes {
			for property := range anim.Weights + 1 {
				if random.IntN(4) > 0 {
					channel := randomChannel(random, node, property)
					clip.Channels = append(clip.Channels, channel)
					clip.Seconds = max(clip.Seconds, float64(channel.Times[len(channel.Times)-1]))
				}
			}
		}
		model.Clips = append(model.Clips, clip)
	}
	return model
}

func randomChannel(random *rand.Rand, node int, property anim.Property) anim.Channel {
	channel := anim.Channel{Node: node, Property: property, Interpolation: anim.Interpolation(random.IntN(3))}
	constant := random.IntN(4) == 0
	numbers := randomRotation(random)
	time := float32(0)
	for range 1 + random.IntN(4) {
		time += float32(1+random.IntN(2)) / 4 // few choices, so that channels share their times
		channel.Times = append(channel.Times, time)
		sets := 1
		if channel.Interpolation == anim.CubicSpline {
			sets = 3
		}
		for range sets {
			if !constant {
				numbers = randomRotation(random)
			}
			for _, x := range numbers[:widths[property]] {
				channel.Values = append(channel.Values, float32(x))
			}
		}
	}
	return channel
}

// judgeChannel evaluates a channel by the formulas of glTF's appendix on interpolation.
func judgeChannel(c anim.Channel, seconds float64) mgl64.Vec4 {
	width := widths[c.Property]
	set := func(index int) (v mgl64.Vec4) {
		for i := range width {
			v[i] = float64(c.Values[index*width+i])
		}
		return v
	}
	value := set
	if c.Interpolation == anim.CubicSpline {
		value = func(key int) mgl64.Vec4 { return set(3*key + 1) }
	}
	k := 0
	for k+1 < len(c.Times) && float64(c.Times[k+1]) <= seconds {
		k++
	}
	if seconds <= float64(c.Times[0]) || k+1 == len(c.Times) || c.Interpolation == anim.Step {
		return value(k)
	}
	duration := float64(c.Times[k+1] - c.Times[k])
	t := (seconds - float64(c.Times[k])) / duration
	from, to := value(k), value(k+1)
	if c.Interpolation == anim.CubicSpline {
		return from.Mul(2*t*t*t - 3*t*t + 1).Add(set(3*k + 2).Mul(duration * (t*t*t - 2*t*t + t))).
			Add(to.Mul(-2*t*t*t + 3*t*t)).Add(set(3*k + 3).Mul(duration * (t*t*t - t*t)))
	}
	if c.Property != anim.Rotation || from == to {
		return from.Mul(1 - t).Add(to.Mul(t))
	}
	dot := from.Dot(to)
	angle := math.Acos(math.Abs(dot))
	toWeight := math.Copysign(math.Sin(angle*t), dot) / math.Sin(angle)
	return from.Mul(math.Sin(angle*(1-t)) / math.Sin(angle)).Add(to.Mul(toWeight))
}

// judgeNode returns a node's matrix in the model's space, and its weights.
func judgeNode(model *anim.Model, clip *anim.Clip, seconds float64, index int) (mgl64.Mat4, mgl64.Vec4) {
	node := model.Nodes[index]
	values := map[anim.Property]mgl64.Vec4{
		anim.Translation: node.Translation.Mgl().Vec4(0), anim.Rotation: node.Rotation, anim.Scale: node.Scale.Mgl().Vec4(0),
		anim.Weights: {float64(node.Weights[0]), float64(node.Weights[1])},
	}
	for _, channel := range clip.Channels {
		if channel.Node == index {
			values[channel.Property] = judgeChannel(channel, seconds)
		}
	}
	rotation := mgl64.Quat{W: values[anim.Rotation].W(), V: values[anim.Rotation].Vec3()}.Normalize()
	matrix := mgl64.Translate3D(values[anim.Translation].Vec3().Elem()).Mul4(rotation.Mat4())
	matrix = matrix.Mul4(mgl64.Scale3D(values[anim.Scale].Vec3().Elem()))
	if node.Parent != anim.NoParent {
		parent, _ := judgeNode(model, clip, seconds, node.Parent)
		matrix = parent.Mul4(matrix)
	}
	return matrix, values[anim.Weights]
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-5 }

func TestSamplingFollowsTheFormulas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var pose anim.Pose
	for round := range 600 {
		model := randomModel(random)
		clip := model.Clips[0]
		seconds := random.Float64()*2.4 - 0.2
		if round%4 == 0 {
			seconds = float64(random.IntN(9)) / 4 // exactly on keys
		}
		model.Sample(clip, seconds, &pose)
		for node, got := range model.Matrices(&pose, nil) {
			want, weights := judgeNode(model, clip, seconds, node)
			if !got.Mat4().ApproxFuncEqual(want, near) {
				t.Fatalf("round %d, node %d: got\n%v, want\n%v", round, node, got.Mat4(), want)
			}
			if alone := model.Relative(&pose, node, anim.NoParent); !alone.Mat4().ApproxFuncEqual(want, near) {
				t.Fatalf("round %d, node %d: got\n%v from Relative, want\n%v", round, node, alone.Mat4(), want)
			}
			own := pose.Weights[node*morphTargets:]
			if !near(own[0], weights[0]) || !near(own[1], weights[1]) {
				t.Fatalf("round %d, node %d: got weights %v, want %v", round, node, own[:morphTargets], weights)
			}
		}
	}
}

// randomSkin has points that each follow two of a model's nodes, and morph.
func randomSkin(random *rand.Rand, model *anim.Model) *mesh.Mesh {
	rig := &mesh.Rig{Influences: make([][]mesh.Influence, 1), Targets: make([]mesh.MorphTarget, morphTargets)}
	for node := range model.Nodes {
		rig.Joints = append(rig.Joints, mesh.Joint{Node: node, InverseBind: geom.Shift(randomVec(random))})
	}
	skin := &mesh.Mesh{Rig: rig}
	for range 3 {
		skin.Points = append(skin.Points, mesh.Point{Position: randomVec(random).Narrow()})
		share := float32(random.IntN(3)) / 2
		joints := [4]uint8{uint8(random.IntN(len(rig.Joints))), uint8(random.IntN(len(rig.Joints)))}
		rig.Influences[0] = append(rig.Influences[0], mesh.Influence{Joints: joints, Weights: [4]float32{share, 1 - share}})
		for i := range rig.Targets {
			rig.Targets[i].Positions = append(rig.Targets[i].Positions, randomVec(random).Narrow())
		}
	}
	return skin
}

func extent(model *anim.Model, pose *anim.Pose, skin *mesh.Mesh) geom.Box {
	var shape mesh.Pose
	model.Shape(pose, model.Matrices(pose, nil), 0, skin.Rig, &shape)
	box := geom.NoBox()
	for _, point := range skin.Deform(&shape, nil) {
		box = box.With(geom.Widen(&point.Position))
	}
	return box
}

func TestBoundsHoldAMeshWhateverAPlayerDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var mixer anim.Mixer
	for round := range 150 {
		model := randomModel(random)
		skin := randomSkin(random, model)
		if round%5 == 0 {
			skin.Rig.Joints = nil
		}
		player := anim.Player{Model: model}
		for step := range 120 {
			if step%20 == 0 {
				actAtRandom(t, random, &player)
			}
			player.Advance(1.0/20, nil)
			want := model.Bounds(skin).Clips
			if player.Mixes() {
				want = model.Bounds(skin).Reach
			}
			if got := extent(model, mixer.Pose(&player, random.Float64()), skin); !want.Contains(got) {
				t.Fatalf("round %d, step %d: the mesh takes up %v, want it within %v", round, step, got, want)
			}
		}
	}
}

func actAtRandom(t *testing.T, random *rand.Rand, player *anim.Player) {
	clip := fmt.Sprint("clip", random.IntN(3))
	node := fmt.Sprint("node", random.IntN(6))
	switch random.IntN(8) {
	case 0:
		must(t, player.Turn(node, 360*random.Float64(), 360*random.Float64(), 0))
	case 1:
		must(t, player.Start(anim.Motion{Clip: clip, Below: node}))
	case 2:
		must(t, player.SetWeight("node0", 1, random.NormFloat64()))
	default:
		must(t, player.Start(anim.Motion{Clip: clip, Fade: random.NormFloat64() / 2}))
	}
}

func TestAShapesVersionChangesOnlyWithTheShape(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	model := randomModel(random)
	skin := randomSkin(random, model)
	var pose anim.Pose
	var shape mesh.Pose
	changes := func() bool {
		before := shape.Version
		model.Shape(&pose, model.Matrices(&pose, nil), 0, skin.Rig, &shape)
		return shape.Version != before
	}
	model.Rest(&pose)
	var got [4]bool
	got[0] = changes()
	got[1] = changes()
	pose.Nodes[5].Translation.X++
	got[2] = changes()
	pose.Weights[1]++
	got[3] = changes()
	if want := [4]bool{true, false, true, true}; got != want {
		t.Errorf("got changes %v, want %v", got, want)
	}
}

func TestATurnIsAboutTheModelsAxes(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	var mixer anim.Mixer
	for round := range 100 {
		model := randomModel(random)
		for i := range model.Nodes {
			signs := randomVec(random)
			model.Nodes[i].Scale = geom.Vec{X: math.Copysign(2, signs.X), Y: 2, Z: math.Copysign(2, signs.Z)}
		}
		player := anim.Player{Model: model}
		before := model.Relative(mixer.Pose(&player, 1), 5, anim.NoParent)
		angles := randomVec(random).Mul(60)
		must(t, player.Turn("node5", angles.X, angles.Y, angles.Z))
		got := model.Relative(mixer.Pose(&player, 1), 5, anim.NoParent)

		radians := angles.Mul(math.Pi / 180)
		turn := mgl64.HomogRotate3DY(radians.X).Mul4(mgl64.HomogRotate3DX(-radians.Y)).Mul4(mgl64.HomogRotate3DZ(radians.Z))
		want := turn.Mul4(before.Mat4())
		want.SetCol(3, before.Origin.Mgl().Vec4(1))
		if !got.Mat4().ApproxFuncEqual(want, near) {
			t.Fatalf("round %d: got\n%v, want\n%v", round, got.Mat4(), want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestACopyOfAMeshIsNotMeasuredAgain(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	model := randomModel(random)
	skin := randomSkin(random, model)
	allocations := testing.AllocsPerRun(5, func() { model.Bounds(new(*skin)) })
	if allocations > 1 {
		t.Errorf("got %v allocations, want at most the copy's own", allocations)
	}
}

func TestAModelThatIsTooSlowToSampleIsBoundedByItsReach(t *testing.T) {
	const nodes, keys = 5000, 30_000
	model := &anim.Model{Nodes: make([]anim.Node, nodes)}
	for i := range model.Nodes {
		model.Nodes[i] = anim.Node{Parent: anim.NoParent, Scale: geom.Vec{X: 1, Y: 1, Z: 1}}
	}
	channel := anim.Channel{Property: anim.Translation, Values: make([]float32, 3*keys)}
	for key := range keys {
		channel.Times = append(channel.Times, float32(key))
	}
	model.Clips = []*anim.Clip{{Seconds: keys, Channels: []anim.Channel{channel}}}
	skin := &mesh.Mesh{Points: []mesh.Point{{Position: [3]float32{1, 0, 0}}}, Rig: &mesh.Rig{
		Joints:     []mesh.Joint{{InverseBind: geom.Identity()}},
		Influences: [][]mesh.Influence{{{Weights: [4]float32{1}}}},
	}}
	if got := model.Bounds(skin); got.Clips != got.Reach {
		t.Errorf("got the box %v for its clips, want its reach %v", got.Clips, got.Reach)
	}
}
