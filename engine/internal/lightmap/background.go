package lightmap

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
)

// How long a frame works on what can wait.
const (
	loadingBudget = 150 * time.Millisecond // in the first frame, which nobody sees as a stall
	urgentBudget  = 10 * time.Millisecond  // while something in view has no indirect light yet
	spareBudget   = 6 * time.Millisecond   // for the rest
	// A frame that has already spent long on culling and direct light has less, down to leastBudget.
	frameBudget = 16 * time.Millisecond
	leastBudget = time.Millisecond // so that light settles even if every frame is slow
)

const (
	fadeFrames = 20
	// Direct and indirect light are worked out ahead of need within these distances of the eye, in heights
	// of a person. That begins again whenever the eye has come rescanDistance from where it last did.
	aheadDistance  = 96
	gatherDistance = 32
	rescanDistance = 4
	maxAheadBlocks = 256
)

// background is the work that can wait: indirect light, and all light that is not in view.
type background struct {
	loading         bool
	began, deadline time.Time // of this frame

	queue  []*surface // to be gathered now, the most pressing first
	later  []*surface
	fading []*surface

	// What is near the eye.
	scannedFrom geom.Vec
	scannedAt   int
	ahead       []nearBlock // whose direct light is yet to be looked at, the nearest last
	backlog     []*surface  // of those, the surfaces that may need gathering, the nearest first
	sides       []*side

	mutex sync.Mutex // guards next, and the indirect light of the queue's surfaces
	next  int        // in the queue
}

type nearBlock struct {
	object    int32
	index     int
	distance  float64
	nextChart int
}

func (b *Baker) workInBackground(eye geom.Vec) {
	if !b.environment.gathers() && b.lamps.quakeCount == 0 {
		return
	}
	g := &b.background
	if b.settle {
		b.fade()
	}
	urgent := b.queueVisible()
	budget := spareBudget
	if urgent {
		budget = urgentBudget
	}
	budget = max(leastBudget, min(budget, frameBudget-time.Since(g.began)))
	if g.loading {
		budget = loadingBudget
	}
	g.deadline = time.Now().Add(budget)

	if !b.settle {
		b.scan(eye)
	}
	if g.loading { // so that the first turn of the head finds it there
		b.lightAhead(eye)
	}
	b.Stats.Unsettled = b.gatherQueue()
	b.lightAhead(eye)
	b.gatherBacklog()
	b.fade()
}

func (b *Baker) hasTime() bool { return time.Now().Before(b.background.deadline) }

// queueVisible lists the surfaces in view that need gathering or fading, and reports whether any has no light yet.
func (b *Baker) queueVisible() (urgent bool) {
	g := &b.background
	if !b.environment.gathers() {
		return false
	}
	for _, side := range b.visible {
		for _, s := range side.surfaces {
			switch {
			case s.indirect.fadeLeft > 0:
			case !b.startGathering(s):
			case s.indirect.finished:
				g.later = append(g.later, s)
			default:
				g.queue = append(g.queue, s)
			}
		}
	}
	urgent = len(g.queue) > 0
	g.queue = append(g.queue, g.later...)
	g.later = emptied(g.later)
	return urgent
}

// startGathering reports whether a surface is being gathered, as it is from now on if its light is out of date.
func (b *Baker) startGathering(s *surface) bool {
	l := &s.indirect
	if l.target != nil && !b.settle {
		return true
	}
	if l.target == nil && l.finished && !b.isOutdated(s) {
		return false
	}
	l.target = make([]gathered, l.len())
	l.traced = 0
	l.startedAt, l.from, l.reach = b.now, s.toWorld, geom.NoBox()
	return true
}

// isOutdated reports whether anything has changed along a surface's paths since they were traced.
func (b *Baker) isOutdated(s *surface) bool {
	l := &s.indirect
	if !l.from.Equal(&s.toWorld) {
		return !b.motion.isMoving(s.object) || l.from.Origin.Sub(s.toWorld.Origin).Len() > b.scale/2
	}
	if b.lastingLog.touches(l.reach, l.startedAt) || b.lamps.steadyLog.touches(l.reach, l.startedAt) {
		return true
	}
	l.startedAt = b.now // so that those changes are not looked at again
	return false
}

// gatherQueue traces paths until the queue is done or time is up, and empties it. It returns how many surfaces are left.
func (b *Baker) gatherQueue() (unfinished int) {
	g := &b.background
	if len(g.queue) == 0 {
		return 0
	}
	g.next = 0
	b.forEach(len(b.workers), false, (*worker).gatherPoints)
	for _, s := range g.queue {
		l := &s.indirect
		if l.traced < l.len() {
			unfinished++
			continue
		}
		l.finished = true
		l.fadeLeft = fadeFrames
		g.fading = append(g.fading, s)
	}
	g.queue = emptied(g.queue)
	return unfinished
}

func (w *worker) gatherPoints(int) {
	b, g := w.baker, &w.baker.background
	for b.settle || b.hasTime() {
		g.mutex.Lock()
		for g.next < len(g.queue) && g.queue[g.next].indirect.traced == g.queue[g.next].indirect.len() {
			g.next++
		}
		if g.next == len(g.queue) {
			g.mutex.Unlock()
			return
		}
		s := g.queue[g.next]
		point := s.indirect.traced
		s.indirect.traced++
		b.Stats.Gathered++
		g.mutex.Unlock()

		s.indirect.target[point] = w.gatherer.gather(s, point)

		g.mutex.Lock()
		s.indirect.reach = s.indirect.reach.Union(w.gatherer.reach)
		g.mutex.Unlock()
	}
}

// fade takes each fading surface a step on. One that was not to be seen in the last frame gets there at once.
func (b *Baker) fade() {
	g := &b.background
	g.fading = slices.DeleteFunc(g.fading, func(s *surface) bool { return s.released })
	b.forEach(len(g.fading), false, (*worker).fadeSurface)
	g.fading = slices.DeleteFunc(g.fading, func(s *surface) bool { return s.indirect.fadeLeft == 0 })
	b.Stats.Unsettled += len(g.fading)
}

func (w *worker) fadeSurface(i int) {
	b := w.baker
	s := b.background.fading[i]
	if b.settle || s.shownAt == 0 || s.shownAt < b.now-1 {
		s.indirect.fadeLeft = 1
	}
	s.indirect.fade()
	s.stale = s.area()
	w.compose(s)
}

// scan lists the blocks that are near the eye, if it has moved or the scene has changed.
func (b *Baker) scan(eye geom.Vec) {
	g := &b.background
	isIdle := len(g.ahead)+len(g.backlog) == 0
	hasChanged := isIdle && len(b.lastingLog.since(g.scannedAt)) > 0
	if g.scannedAt > 0 && !hasChanged && eye.Sub(g.scannedFrom).Len() < rescanDistance*b.scale {
		return
	}
	g.scannedFrom, g.scannedAt = eye, b.now
	g.ahead, g.backlog = g.ahead[:0], emptied(g.backlog)
	radius := aheadDistance * b.scale
	b.scene.Index().Overlapping(geom.Box{Min: eye, Max: eye}.Grown(radius), func(id int) {
		if !b.needsBaking(b.scene.Box(id)) || !b.mayHaveCharts(int32(id)) {
			return
		}
		object := &b.scene.Objects[id]
		forEachBlock(object.Mesh.Tree, func(index int, node *bvh.Node) {
			if distance := object.Place.Box(node.Box()).Nearest(eye).Sub(eye).Len(); distance < radius {
				g.ahead = append(g.ahead, nearBlock{object: int32(id), index: index, distance: distance})
			}
		})
	})
	slices.SortFunc(g.ahead, func(p, q nearBlock) int { return cmp.Compare(p.distance, q.distance) })
	g.ahead = g.ahead[:min(len(g.ahead), maxAheadBlocks)]
	slices.Reverse(g.ahead)
}

func (b *Baker) mayHaveCharts(id int32) bool {
	object := &b.scene.Objects[id]
	return object.Mesh != nil && !object.IsRigged() && !b.isShaderLit(id)
}

// lightAhead works out the direct light of blocks near the eye, while there is time and room.
func (b *Baker) lightAhead(eye geom.Vec) {
	g := &b.background
	for len(g.ahead) > 0 && !b.settle && b.hasTime() {
		if last := len(g.ahead) - 1; !b.lightNextCharts(&g.ahead[last], eye) {
			g.ahead = g.ahead[:last]
		}
	}
}

// lightNextCharts lights a few more of a block's charts, and reports whether there were any.
func (b *Baker) lightNextCharts(near *nearBlock, eye geom.Vec) bool {
	if b.weight() > trimmedWeight || !b.mayHaveCharts(near.object) {
		return false
	}
	object := b.placedObject(near.object)
	p := b.placedBlock(near.object, object, min(near.index, len(object.blocks)-1)) // its mesh may be another by now
	if !p.mayBeLightmapped(object.model) || near.nextChart >= len(p.charts) {
		return false
	}
	end := p.endOfBatch(near.nextChart)
	b.lightCharts(p, p.block.charts[near.nextChart:end], eye)
	near.nextChart = end
	return true
}

// endOfBatch returns where a run of charts ends that is enough for two cores, and too little to overrun a budget by much.
func (p *placedBlock) endOfBatch(first int) (end int) {
	const maxCharts, maxTexels = 12, 1 << 12
	texels := 0.0
	for end = first; end < min(first+maxCharts, len(p.charts)) && texels < maxTexels; end++ {
		texels += p.texelCount(&p.block.charts[end])
	}
	return end
}

// lightCharts lights those sides of charts that an eye could see by turning, or by walking round one-sided things.
func (b *Baker) lightCharts(p *placedBlock, charts []chart, eye geom.Vec) {
	toLocal := p.place.Inverse()
	localEye := toLocal.Point(eye)
	for i := range charts {
		c := &charts[i]
		if s := p.sideFor(c.index, !c.oneSided && c.plane.Height(localEye) < 0, eye); s != nil {
			b.want(s)
		}
	}
	g := &b.background
	g.sides = append(g.sides[:0], b.wanted...)
	b.lightWanted()
	for _, s := range g.sides {
		for _, surface := range s.surfaces {
			// What no lamp reaches is mostly the outside of the level.
			mayBeSeen := len(surface.shadows) > 0 || !surface.complete
			isNear := surface.bounds.Nearest(eye).Sub(eye).Len() < gatherDistance*b.scale
			if b.environment.gathers() && mayBeSeen && isNear {
				g.backlog = append(g.backlog, surface)
			}
		}
	}
	g.sides = emptied(g.sides)
}

// gatherBacklog gathers light for what is near the eye, while there is time.
func (b *Baker) gatherBacklog() {
	const batch = 64
	g := &b.background
	for len(g.backlog) > 0 && !b.settle && b.hasTime() {
		end := min(batch, len(g.backlog))
		for _, s := range g.backlog[:end] {
			if !s.released && s.indirect.fadeLeft == 0 && b.startGathering(s) && !slices.Contains(g.queue, s) {
				g.queue = append(g.queue, s)
			}
		}
		if b.gatherQueue() == 0 {
			clear(g.backlog[:end])
			g.backlog = g.backlog[end:]
		}
	}
}
