package level

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// budget follows the memory that a level takes while its files are read, so
// that one which is too large is refused before it has taken it. The exact
// reckoning comes later, from the files: see checkMemory.
type budget struct {
	spent    atomic.Int64 // on what the level keeps
	building atomic.Int64 // by all readers, on what they are in the middle of
	alone    sync.Mutex   // held by the one reader that may go on while that is much
	refusal  atomic.Pointer[text.Problem]
}

func (b *budget) left() int64 { return memoryLimit() - b.spent.Load() }

func (b *budget) exceeded() bool { return b.refusal.Load() != nil }

// exceed refuses the level, unless that has been done.
func (b *budget) exceed(at text.Place, what string) {
	message := fmt.Sprintf("the world has too many %s: it is over the limit of %s of memory", what, gigabytes(memoryLimit()))
	b.refusal.CompareAndSwap(nil, new(at.Problem(text.Error, message)))
}

// account is one reader's part of the budget.
type account struct {
	parsed                 int64 // bytes that it holds of the file, until the meshes are built
	building, mostBuilding int64 // bytes, with those
	kept                   int64 // what it has spent on meshes
	alone                  bool
	nextCheck              int // the builder's length at which it is counted again
	garbage                int64
}

// spend counts memory that the level keeps, and stops the reader if there is not enough.
func (r *reader) spend(bytes int64, what string) {
	r.load.budget.spent.Add(bytes)
	r.checkBudget(what)
}

// setBuilding says how much memory the reader needs for the mesh that it is
// building. It stops the reader if there is not enough, and makes it wait if
// that is only because of other readers.
func (r *reader) setBuilding(bytes int64) {
	b, own := &r.load.budget, &r.account
	bytes += own.parsed
	together := b.building.Add(bytes - own.building)
	own.building = bytes
	own.mostBuilding = max(own.mostBuilding, bytes)
	if together > memoryLimit()/4 && bytes > 0 && !own.alone {
		b.alone.Lock()
		own.alone = true
	}
	r.checkBudget("triangles and vertices")
}

func (r *reader) checkBudget(what string) {
	b := &r.load.budget
	if r.account.building > b.left() {
		b.exceed(r.Place, what)
	}
	if b.exceeded() {
		r.Stop(b.refusal.Load().Message)
	}
}

// polygon adds a polygon to the mesh that is being built.
func (r *reader) polygon(material *mesh.Material, corners []mesh.Vertex) {
	if r.Stopped() {
		return
	}
	r.builder.Polygon(material, corners...)
	r.countBuilder()
}

// countBuilder tells the budget now and then of the mesh that is being built.
func (r *reader) countBuilder() {
	const interval = 1 << 14 // triangles
	triangles, vertices := r.builder.Len(), r.builder.Points()
	if triangles >= r.account.nextCheck || triangles < r.account.nextCheck-interval {
		r.account.nextCheck = triangles + interval
		r.setBuilding(meshCost(triangles, vertices) + buildCost(triangles, vertices))
	}
}

// finishMesh returns the mesh that has been built, or nil if there is none or the level is refused.
func (r *reader) finishMesh() *mesh.Mesh {
	if r.load.budget.exceeded() {
		r.builder.Reset()
		return nil
	}
	m := r.builder.Mesh()
	if m != nil {
		cost := meshCost(m.Len(), len(m.Points))
		r.account.kept += cost
		r.load.budget.spent.Add(cost)
	}
	r.account.nextCheck = 0
	r.setBuilding(0)
	return m
}

// closeAccount gives back what the reader needed only while it read.
func (r *reader) closeAccount() {
	const largeBuilder = 64 << 20
	own := &r.account
	r.load.budget.spent.Add(r.file.meshCost() - own.kept)
	if own.mostBuilding > largeBuilder {
		*r.builder = mesh.Builder{}
		own.garbage += own.mostBuilding
	}
	discard(own.garbage)
	r.load.budget.building.Add(-own.building)
	if own.alone {
		r.load.budget.alone.Unlock()
	}
}

// garbage is about how many bytes have been let go since discard last collected.
var garbage atomic.Int64

// discard notes that so many bytes are no longer used. The collector waits until
// the heap has doubled or more, which a level near its limit cannot afford.
func discard(bytes int64) {
	const most = 200_000_000
	if garbage.Add(bytes) > most {
		garbage.Store(0)
		runtime.GC()
	}
}
