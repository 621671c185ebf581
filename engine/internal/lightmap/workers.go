package lightmap

import (
	"image"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/warren/warren/engine/mesh"
)

// worker has the buffers of one core.
type worker struct {
	baker    *Baker
	start    func() // run, bound once, so that starting a goroutine allocates nothing
	builder  sideBuilder
	tracer   tracer
	gatherer gatherer

	sums     []texelSum
	gathered []gathered
	written  []image.Rectangle
	work     int // texels traced, and texels composed times their lamps
}

// maxWorkers bounds the memory of the workers' buffers, and leaves a large machine to the game.
const maxWorkers = 8

func newWorkers(b *Baker) []*worker {
	workers := make([]*worker, min(runtime.GOMAXPROCS(0), maxWorkers))
	for i := range workers {
		w := &worker{baker: b}
		w.builder.walls.baker, w.tracer.baker = b, b
		w.gatherer.baker, w.gatherer.albedos = b, map[*mesh.Material]albedo{}
		w.start = w.run
		workers[i] = w
	}
	return workers
}

// forEach calls do with each number below count. Unless the work is slight, all cores share it. Workers
// run only within such a call, while the scene stands still, so the rest of the package needs no locks.
func (b *Baker) forEach(count int, slight bool, do func(w *worker, i int)) {
	if slight || count < 2 {
		for i := range count {
			do(b.workers[0], i)
		}
	} else {
		b.share(count, do)
	}
	for _, w := range b.workers {
		b.Atlas.noteWritten(w.written)
		w.written = w.written[:0]
		b.work += w.work
		w.work = 0
	}
}

// crew is what the workers of one forEach have in common.
type crew struct {
	do    func(w *worker, i int)
	count int
	next  atomic.Int64
	done  sync.WaitGroup
}

func (b *Baker) share(count int, do func(w *worker, i int)) {
	c := &b.crew
	c.do, c.count = do, count
	c.next.Store(0)
	helpers := b.workers[1:min(count, len(b.workers))]
	c.done.Add(1 + len(helpers))
	for _, w := range helpers {
		go w.start()
	}
	b.workers[0].run()
	c.done.Wait()
}

func (w *worker) run() {
	c := &w.baker.crew
	defer c.done.Done()
	for i := int(c.next.Add(1)) - 1; i < c.count; i = int(c.next.Add(1)) - 1 {
		c.do(w, i)
	}
}
