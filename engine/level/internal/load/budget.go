package load

import (
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Budget follows the memory that a level takes while its files are read, so
// that one which is too large is refused before it has taken it. The exact
// count is made afterwards, from the finished files.
type Budget struct {
	spent     atomic.Int64 // on what the level keeps
	building  atomic.Int64 // by all readers together, on the meshes that they are building
	exclusive sync.Mutex   // once building is over a quarter of the limit, only its holder may go on
	refusal   atomic.Pointer[text.Problem]
}

func (b *Budget) left() int64 { return memory.Limit() - b.spent.Load() }

// Exceeded reports whether the level has been refused.
func (b *Budget) Exceeded() bool { return b.refusal.Load() != nil }

// Refusal returns the problem of a level whose budget is exceeded. Its File may be empty.
func (b *Budget) Refusal() text.Problem { return *b.refusal.Load() }

// Refuse refuses the level for having too many of something, unless it has been refused.
func (b *Budget) Refuse(at text.Place, what string) {
	const format = "the world has too many %s: it is over the limit of %s of memory"
	message := fmt.Sprintf(format, what, memory.Gigabytes(memory.Limit()))
	b.refusal.CompareAndSwap(nil, new(at.Problem(text.Error, message)))
}

// account is one reader's part of the budget.
type account struct {
	parsed                 int64 // bytes that it holds of the file, until the meshes are built
	building, peakBuilding int64 // bytes, including parsed
	kept                   int64 // what it has spent on meshes
	isExclusive            bool  // it holds Budget.exclusive
	nextCheck              int   // the builder's length at which it is counted again
	garbage                int64
}

// OverBudget reports whether the level has been refused, so that no more memory should be taken for it.
func (r *Reader) OverBudget() bool { return r.session.Budget.Exceeded() }

// SetParsedSize says how many bytes the reader holds of the file until its meshes are built.
func (r *Reader) SetParsedSize(bytes int64) {
	r.account.parsed = bytes
	r.setBuilding(0)
}

// ReserveMesh counts a mesh of that size before it is built, and stops the reader if it does not fit.
func (r *Reader) ReserveMesh(triangles, vertices int) {
	r.setBuilding(memory.MeshCost(triangles, vertices) + memory.BuildCost(triangles, vertices))
}

// CountGarbage notes bytes that parsing has left behind, so that they are collected in time.
func (r *Reader) CountGarbage(bytes int64) {
	const batch = 1 << 24
	r.account.garbage += bytes
	if r.account.garbage > batch {
		memory.Discard(r.account.garbage)
		r.account.garbage = 0
	}
}

// Spend counts memory that the level keeps, and stops the reader if there is not enough.
func (r *Reader) Spend(bytes int64, what string) {
	r.session.Budget.spent.Add(bytes)
	r.checkBudget(what)
}

// setBuilding records how much memory the reader needs for the mesh that it is building, and stops
// the reader if there is not enough. While all readers together need a lot, they run one at a time.
func (r *Reader) setBuilding(bytes int64) {
	b := &r.session.Budget
	own := &r.account
	bytes += own.parsed
	together := b.building.Add(bytes - own.building)
	own.building = bytes
	own.peakBuilding = max(own.peakBuilding, bytes)
	if together > memory.Limit()/4 && bytes > 0 && !own.isExclusive {
		b.exclusive.Lock()
		own.isExclusive = true
	}
	r.checkBudget("triangles and vertices")
}

func (r *Reader) checkBudget(what string) {
	b := &r.session.Budget
	if r.account.building > b.left() {
		b.Refuse(r.Place, what)
	}
	if b.Exceeded() {
		r.Stop(b.refusal.Load().Message)
	}
}

// AddPolygon adds a polygon to the mesh that is being built.
func (r *Reader) AddPolygon(material *mesh.Material, corners []mesh.Vertex) {
	if r.Stopped() {
		return
	}
	r.Builder.Polygon(material, corners...)
	r.CountBuilder()
}

// CountBuilder charges the budget for the mesh that is being built. It does so only at intervals, to stay cheap.
func (r *Reader) CountBuilder() {
	const interval = 1 << 14 // triangles
	triangles := r.Builder.Len()
	vertices := r.Builder.Points()
	if triangles >= r.account.nextCheck || triangles < r.account.nextCheck-interval {
		r.account.nextCheck = triangles + interval
		r.ReserveMesh(triangles, vertices)
	}
}

// FinishMesh returns the mesh that has been built, or nil if there is none or the level is refused.
func (r *Reader) FinishMesh() *mesh.Mesh {
	if r.session.Budget.Exceeded() {
		r.Builder.Reset()
		return nil
	}
	m := r.Builder.Mesh()
	r.countFinished(m)
	return m
}

// FinishMeshWithSources is FinishMesh, for a reader that has more to say about each point: see Builder.MeshWithSources.
func (r *Reader) FinishMeshWithSources() (m *mesh.Mesh, sources []uint32) {
	if r.session.Budget.Exceeded() {
		r.Builder.Reset()
		return nil, nil
	}
	m, sources = r.Builder.MeshWithSources()
	r.countFinished(m)
	return m, sources
}

// countFinished charges the budget for a mesh, which may be nil, in place of what building it took.
func (r *Reader) countFinished(m *mesh.Mesh) {
	if m != nil {
		cost := memory.MeshCost(m.Len(), len(m.Points))
		r.account.kept += cost
		r.session.Budget.spent.Add(cost)
	}
	r.account.nextCheck = 0
	r.setBuilding(0)
}

// closeAccount gives back what the reader needed only while it read.
func (r *Reader) closeAccount() {
	const largeBuilder = 64 << 20
	own := &r.account
	r.session.Budget.spent.Add(MeshCost(r.Contents.Sectors) - own.kept)
	if own.peakBuilding > largeBuilder {
		*r.Builder = mesh.Builder{}
		own.garbage += own.peakBuilding
	}
	memory.Discard(own.garbage)
	r.session.Budget.building.Add(-own.building)
	if own.isExclusive {
		r.session.Budget.exclusive.Unlock()
	}
}

// MeshCost returns the bytes that the meshes of some sectors take.
func MeshCost(sectors []*desc.Sector) (bytes int64) {
	for m := range Meshes(sectors) {
		bytes += memory.MeshCost(m.Len(), len(m.Points))
		if m.Rig != nil {
			bytes += memory.RigCost(len(m.Points), len(m.Rig.Influences), len(m.Rig.Targets))
		}
	}
	return bytes
}

// ModelCost returns the bytes that the clips of a model take. The model may be nil.
func ModelCost(model *anim.Model) (bytes int64) {
	if model == nil {
		return 0
	}
	for _, clip := range model.Clips {
		for i := range clip.Channels {
			bytes += int64(clip.Channels[i].Cost())
		}
	}
	return bytes
}

// Meshes yields the meshes of some sectors. One that several of them share comes only once.
func Meshes(sectors []*desc.Sector) iter.Seq[*mesh.Mesh] {
	return func(yield func(*mesh.Mesh) bool) {
		seen := map[*mesh.Mesh]bool{nil: true}
		for _, s := range sectors {
			if seen[s.Mesh] {
				continue
			}
			seen[s.Mesh] = true
			if !yield(s.Mesh) {
				return
			}
		}
	}
}
