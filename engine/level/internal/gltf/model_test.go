package gltf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

// skinned has a mesh whose points follow the last two of three joints. A sword hangs from the last.
func skinned() *model {
	binds := slices.Repeat([]float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, 3)
	binds[2*16+13] = -7
	return triangle().add("VEC4", []uint8{2, 0, 0, 0, 1, 2, 0, 0, 1, 0, 0, 0}).
		add("VEC4", []float32{1, 0, 0, 0, 1, 3, 0, 0, 0, 0, 0, 0}).add("MAT4", binds).
		primitive(`"attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3}`).
		set("skins", `[{"joints":[1,2,3],"inverseBindMatrices":4}]`).
		set("nodes", `[{"name":"body","mesh":0,"skin":0,"translation":[9,9,9],"children":[6]},
			{"name":"hip","children":[2],"translation":[0,1,0]},
			{"name":"arm","children":[3],"translation":[0,2,0]},
			{"name":"hand","children":[4],"translation":[0,4,0]},
			{"name":"sword","mesh":0},
			{"name":"rig","children":[0,1],"translation":[5,0,0]},
			{"name":"hat"}]`)
}

func TestBareJointsGetNoSectors(t *testing.T) {
	l := skinned().load(t)
	want(t, "sectors", l.Summary().Sectors, 4)
	sword := sectorNamed(t, l, "sword")
	want(t, "the sword's parent", sword.Parent, sectorNamed(t, l, "rig"))
	want(t, "the sword's matrix", sword.Matrix, mgl64.Translate3D(0, 7, 0))
	want(t, "the sword's node", l.Roots[0].Model().Nodes[sword.Node].Name, "sword")
	want(t, "the rig of the sword, which has no skin", sword.Mesh.Rig, nil)
}

func TestASkinnedMeshIgnoresItsNodeButItsChildrenDoNot(t *testing.T) {
	l := skinned().load(t)
	body := sectorNamed(t, l, "body")
	want(t, "the body's parent", body.Parent, nil)
	want(t, "the body's matrix", body.Matrix, mgl64.Ident4())
	want(t, "whether the body is passable", body.Mesh.Material(0).Passable, true)
	want(t, "the hat's place", worldOf(sectorNamed(t, l, "hat")).Origin, geom.Vec{X: 14, Y: 9, Z: 9})
}

// weightsAt returns the weights of a point, by the names of their joints.
func weightsAt(l *level.Level, m *mesh.Mesh, point int) string {
	weights := map[string]float32{}
	for _, set := range m.Rig.Influences {
		for i, weight := range set[point].Weights {
			if weight != 0 {
				weights[l.Roots[0].Model().Nodes[m.Rig.Joints[set[point].Joints[i]].Node].Name] += weight
			}
		}
	}
	return fmt.Sprint(weights)
}

func TestARigHasOnlyTheJointsThatItUses(t *testing.T) {
	l := skinned().load(t)
	m := sectorNamed(t, l, "body").Mesh
	want(t, "joints", len(m.Rig.Joints), 2)
	want(t, "weights that added up to 4", weightsAt(l, m, pointAt(t, m, 2, 0)), "map[arm:0.25 hand:0.75]")
	want(t, "weights that were all 0", weightsAt(l, m, pointAt(t, m, 0, 2)), "map[arm:1]")
	hand := m.Rig.Joints[m.Rig.Influences[0][pointAt(t, m, 0, 0)].Joints[0]]
	want(t, "the hand's inverse bind", hand.InverseBind.Origin, geom.Vec{Y: -7})
}

// withJoints gives a model a skin of so many joints, which are outside its scene and are named a, b, c and so on.
func withJoints(m *model, count int) *model {
	nodes := []string{`{"mesh":0,"skin":0}`}
	var joints []string
	for i := range count {
		nodes = append(nodes, fmt.Sprintf(`{"name":"%c"}`, 'a'+i%26))
		joints = append(joints, fmt.Sprint(i+1))
	}
	return m.set("nodes", "["+strings.Join(nodes, ",")+"]").set("scenes", `[{"nodes":[0]}]`).
		set("skins", `[{"joints":[`+strings.Join(joints, ",")+`]}]`)
}

func TestTheEightStrongestWeightsAreKept(t *testing.T) {
	m := triangle()
	for set, weights := range [][]float32{{1, 2, 1, 2}, {2, 2, 1, 2}, {2, 2, 2, 1}} {
		first := uint8(4 * set)
		m.add("VEC4", slices.Repeat([]uint8{first, first + 1, first + 2, first + 3}, 3)).add("VEC4", slices.Repeat(weights, 3))
	}
	m.primitive(`"attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3,"JOINTS_1":4,"WEIGHTS_1":5,"JOINTS_2":6,"WEIGHTS_2":7}`)
	l := withJoints(m, 12).load(t)
	want(t, "weights", weightsAt(l, l.Roots[0].Sectors[0].Mesh, 0),
		"map[b:0.125 d:0.125 e:0.125 f:0.125 h:0.125 i:0.125 j:0.125 k:0.125]")
}

func TestTooManyJointsAreRefused(t *testing.T) {
	const vertices = 66
	var joints []uint16
	for i := range uint16(4 * vertices) {
		joints = append(joints, i)
	}
	m := triangle().add("VEC3", make([]float32, 3*vertices)).add("VEC4", joints).
		add("VEC4", slices.Repeat([]float32{1}, len(joints))).primitive(`"attributes":{"POSITION":2,"JOINTS_0":3,"WEIGHTS_0":4}`)
	l, _ := level.Load(leveltest.Files("a.glb", withJoints(m, len(joints)).glb()), "a.glb")
	wantProblem(t, l, "error", `mesh 0 "shape"`, "264 joints", "limit of 256")
}

// morphed has indices in reverse, so that its points are not in the order of its vertices.
func morphed() *model {
	return triangle().add("VEC3", []float32{0, 0, 1, 0, 0, 2, 0, 0, 3}).add("SCALAR", []uint8{2, 1, 0}).
		set("meshes", `[{"weights":[0.5,0],
			"primitives":[{"attributes":{"POSITION":0},"indices":3,"targets":[{"POSITION":2},{}]}]}]`).
		set("nodes", `[{"mesh":0},{"mesh":0,"weights":[0,1]}]`)
}

func TestMorphTargetsFollowTheirVertices(t *testing.T) {
	m := morphed().firstMesh(t)
	want(t, "the offset of the last vertex", m.Rig.Targets[0].Positions[pointAt(t, m, 0, 2)], [3]float32{0, 0, 3})
}

func TestANodesWeightsReplaceThoseOfItsMesh(t *testing.T) {
	nodes := morphed().load(t).Roots[0].Model().Nodes
	want(t, "weights", fmt.Sprint(nodes[0].Weights, nodes[1].Weights), "[0.5 0] [0 1]")
}

// animated has a clip that turns node 0, which is the child of node 1.
func animated(times []float32, interpolation string) *model {
	return triangle().add("SCALAR", times).add("VEC4", []int8{0, 0, 0, 127, 0, -100, 0, 0}, normalized).
		set("nodes", `[{"mesh":0},{"children":[0]}]`).
		set("animations", `[{"samplers":[{"input":2,"output":3,"interpolation":"`+interpolation+`"}],
			"channels":[{"sampler":0,"target":{"node":0,"path":"rotation"}},{"sampler":0,"target":{"path":"pointer"}}]}]`)
}

func TestClipsAreRead(t *testing.T) {
	got := animated([]float32{0.5, 2}, "STEP").load(t).Roots[0].Model().Clips[0]
	wanted := anim.Clip{Name: "0", Seconds: 2, Channels: []anim.Channel{{
		Node: 1, Property: anim.Rotation, Interpolation: anim.Step,
		Times: []float32{0.5, 2}, Values: []float32{0, 0, 0, 1, 0, -100.0 / 127, 0, 0},
	}}}
	want(t, "clip", fmt.Sprint(*got), fmt.Sprint(wanted))
}

func TestMatricesAreDecomposed(t *testing.T) {
	for _, scale := range []mgl64.Vec3{{1, 2, 3}, {1, -2, 3}, {-1, -1, -1}, {0, 2, 3}, {0, 0, 3}, {}} {
		matrix := mgl64.Translate3D(1, 2, 3).Mul4(mgl64.HomogRotate3D(3, mgl64.Vec3{0.6, 0, 0.8})).
			Mul4(mgl64.Scale3D(scale.Elem()))
		written := strings.ReplaceAll(fmt.Sprint(matrix[:]), " ", ",")
		l := morphed().set("nodes", `[{"matrix":`+written+`},{"mesh":0}]`).load(t)
		got := restPlaces(l.Roots[0].Model())[0].Mat4()
		for i := range got {
			wantNear(t, fmt.Sprint("number ", i, " with the scale ", scale), got[i], matrix[i])
		}
	}
}

// sharingKeys has channels that all use one accessor of times and one of values, which take no room in the file.
func sharingKeys(channels, keys int, path, elementType string) *model {
	const accessor = `"componentType":5126,"count":%d,"type":%q`
	var list []string
	for node := range channels {
		list = append(list, fmt.Sprintf(`{"sampler":0,"target":{"node":%d,"path":%q}}`, node, path))
	}
	return triangle().accessor(fmt.Sprintf(accessor, keys, "SCALAR")).accessor(fmt.Sprintf(accessor, keys, elementType)).
		set("nodes", `[{"mesh":0}`+strings.Repeat(",{}", channels)+"]").
		set("animations", `[{"samplers":[{"input":2,"output":3}],"channels":[`+strings.Join(list, ",")+"]}]")
}

func TestEachChannelIsChargedForItsRotationKeys(t *testing.T) {
	leveltest.SetMemoryLimit(t, 40_000_000) // enough for their times and values alone
	l, _ := level.Load(leveltest.Files("a.glb", sharingKeys(100, 10_000, "rotation", "VEC4").glb()), "a.glb")
	wantProblem(t, l, "error", "too many animation keys")
}

func TestKeysStayChargedOnceTheirFileIsRead(t *testing.T) {
	leveltest.SetMemoryLimit(t, 40_000_000)
	file := sharingKeys(1, 1_000_000, "translation", "VEC3").glb() // 16 MB
	leveltest.LoadClean(t, "a.glb", file)
	files := leveltest.Files("a.glb", file, "b.glb", file, "c.glb", file)
	loader := level.Loader{FS: files}
	var err error
	names := []string{"a.glb", "b.glb", "c.glb"}
	for i := range names { // the earlier ones are reused
		_, err = loader.Load(names[:i+1]...)
	}
	if err == nil {
		t.Error("got no error for three such files, want them over the limit")
	}
}
