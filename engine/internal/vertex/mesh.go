package vertex

import (
	"slices"
	"unsafe"

	"github.com/warren/warren/engine/mesh"
)

// Needed returns the streams that a mesh is drawn with, in a scene that is lit or not.
func Needed(m *mesh.Mesh, lit bool) Set {
	set := Set(0).With(Position).With(UV)
	takesLight := func(run mesh.Run) bool { return run.Material.Shading != mesh.Unlit }
	if m.Reach > 0 || lit && slices.ContainsFunc(m.Runs, takesLight) {
		set = set.With(Normal)
	}
	if slices.ContainsFunc(m.Details, hasColor) {
		set = set.With(Color)
	}
	if m.SecondUVs != nil {
		set = set.With(SecondUV)
	}
	if m.Rig == nil {
		return set
	}
	for i := range m.Rig.Influences {
		set = set.With(influenceStreams[i].joints).With(influenceStreams[i].weights)
	}
	if len(m.Rig.Targets) > 0 {
		set = set.With(MorphPoint)
	}
	return set
}

// influenceStreams has those of each set of a rig's influences.
var influenceStreams = [mesh.MaxInfluenceSets]struct{ joints, weights Stream }{{Joints, Weights}, {MoreJoints, MoreWeights}}

func hasColor(d mesh.Detail) bool { return d.Color[3] != 0 }

// FromMesh returns the streams that a mesh needs. They may share its memory.
func FromMesh(m *mesh.Mesh, lit bool) *Data {
	needed := Needed(m, lit)
	d := &Data{Faces: m.Faces}
	putField(d, Position, m.Points, unsafe.Offsetof(mesh.Point{}.Position))
	putField(d, UV, m.Points, unsafe.Offsetof(mesh.Point{}.UV))
	if needed.Has(Color) {
		Put(d, Color, colors(m))
	}
	if needed.Has(SecondUV) {
		Put(d, SecondUV, m.SecondUVs)
	}
	if m.Rig != nil {
		putRig(d, m.Rig)
	}
	if needed.Has(Normal) {
		normals, sources, faces := m.Normals()
		d = d.Split(sources, faces)
		Put(d, Normal, normals)
	}
	return d
}

func putRig(d *Data, rig *mesh.Rig) {
	for i, set := range rig.Influences {
		putField(d, influenceStreams[i].joints, set, unsafe.Offsetof(mesh.Influence{}.Joints))
		putField(d, influenceStreams[i].weights, set, unsafe.Offsetof(mesh.Influence{}.Weights))
	}
	if len(rig.Targets) > 0 {
		indices := make([]float32, d.Len())
		for i := range indices {
			indices[i] = float32(i)
		}
		Put(d, MorphPoint, indices)
	}
}

// colors returns the colour of each of a mesh's points, which is white if it has none.
func colors(m *mesh.Mesh) [][4]uint8 {
	all := make([][4]uint8, len(m.Details))
	for i, detail := range m.Details {
		all[i] = [4]uint8{255, 255, 255, 255}
		if hasColor(detail) {
			all[i] = detail.Color
		}
	}
	return all
}
