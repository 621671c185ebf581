package lightmap

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/lighting"
	"github.com/warren/warren/engine/internal/quakelight"
	"github.com/warren/warren/engine/mesh"
)

// Environment is the light that comes from no lamp.
type Environment struct {
	Ambient [3]float32 // in linear light
	// AmbientSlope has a surface take Ambient times 1 + normal·slope. It is no longer than 1.
	AmbientSlope geom.Vec
	// Bounce multiplies the light that bounces. If it is above 0, the ambient light is occluded too.
	Bounce float64
	Quake  quakelight.World
}

func (e *Environment) hasSky() bool { return e.Quake.Sky != rgb{} || e.Quake.Ground != rgb{} }

func (e *Environment) skyToward(direction geom.Vec) rgb {
	if direction.Y < 0 {
		return e.Quake.Ground
	}
	return e.Quake.Sky
}

// gathers reports whether any paths are to be traced.
func (e *Environment) gathers() bool {
	return e.Bounce > 0 || e.Quake.Bounce > 0 || e.Quake.Dirt.Depth > 0 || e.hasSky()
}

// Baker keeps the lightmaps of one scene. The zero value keeps track of lights, and makes no lightmap before Enable.
type Baker struct {
	Atlas Atlas
	// Floor is what a texel of 0 stands for: see Gamma.
	Floor [3]float32
	// Stats is for the last frame.
	Stats Stats

	scene       *cull.Scene
	maxTexture  int
	scale       float64 // the height of a person
	environment Environment
	lit         bool
	settle      bool

	now       int // counts commits
	ambientAt int // the frame in which the ambient light, or the strength of bounced light, last changed
	trimmedAt int

	lamps      lampSet
	motion     motion
	lastingLog changeLog // where objects at rest have changed
	cache
	background background

	trees    casterTrees
	charter  charter
	splitter splitter
	workers  []*worker
	crew     crew
	found    []*lamp

	wanted, unbuilt  []*side
	visible          []*side // in any of this frame's views
	stale            []staleSurface
	work             int // see worker
	repeatedWork     int // that part of this frame's which was for surfaces that had been lit before
	lastRepeatedWork int
	overloaded       int // for how many frames that has been too much
}

// Stats counts what a Baker has done in one frame.
type Stats struct {
	Texels    int // that it keeps
	Work      int // texels whose shadows it found, and texels that it added up, times their lamps
	Gathered  int // points from which it traced paths
	Unsettled int // surfaces in view whose indirect light is yet to come, or is fading in
}

type staleSurface struct {
	*surface
	block *placedBlock
}

// Enable lets the baker make lightmaps for a scene, in a texture of up to so many texels a side.
func (b *Baker) Enable(scene *cull.Scene, maxTexture int) {
	b.scene, b.maxTexture = scene, maxTexture
	b.reset()
}

func (b *Baker) enabled() bool { return b.lit && b.maxTexture >= atlasWidth }

// reset forgets all light that has been worked out.
func (b *Baker) reset() {
	b.Atlas = newAtlas(b.maxTexture)
	b.cache = cache{objects: map[int32]*placedObject{}, models: map[modelKey]*model{}, cachedID: -1}
	b.motion = motion{}
	b.motion.findRigged(b.scene)
	b.background = background{}
	b.workers = newWorkers(b)
}

// HasLights reports whether the scene has any, as of the last Commit.
func (b *Baker) HasLights() bool { return len(b.lamps.byID) > 0 }

// AnyLight reports whether a test holds for one of the lights that may reach a box, of whatever kind.
func (b *Baker) AnyLight(box geom.Box, test func(*lighting.Light) bool) bool {
	b.found = b.lamps.reaching(b.found[:0], box)
	return slices.ContainsFunc(b.found, func(l *lamp) bool { return test(&l.Light) })
}

// SetLight adds or changes a light. Nil removes it.
func (b *Baker) SetLight(id int, light *lighting.Light) { b.lamps.set(id, light, b.now+1) }

// SetMesh is the scene's Set, and notes what that means for the light.
func (b *Baker) SetMesh(scene *cull.Scene, id int, m *mesh.Mesh, transform *geom.Affine) {
	if !b.enabled() {
		scene.Set(id, m, transform)
		return
	}
	before := casterAt(scene, id)
	scene.Set(id, m, transform)
	after := casterAt(scene, id)
	if before.Mesh == after.Mesh && before.Place.Equal(&after.Place) {
		return
	}
	b.motion.note(id, &before, &after, b.now+1)
	if before.Mesh != after.Mesh {
		b.dropObject(int32(id))
	}
}

// SetPoser is the scene's, and notes what that means for the light.
func (b *Baker) SetPoser(scene *cull.Scene, id int, poser cull.Poser, bounds geom.Box) {
	before := casterAt(scene, id)
	scene.SetPoser(id, poser, bounds)
	if b.enabled() && before.IsRigged() {
		after := casterAt(scene, id)
		b.motion.note(id, &before, &after, b.now+1)
		b.dropObject(int32(id))
	}
}

// Commit follows each Commit of the scene, also for frames that are not drawn.
func (b *Baker) Commit() {
	b.now++
	if b.scene != nil {
		b.forgetMeshes(b.scene.Retired)
	}
	b.lamps.commit(b.now)
	b.lamps.rest(b.now-restFrames, b.now)
	if !b.enabled() {
		return
	}
	b.sortDropped(b.motion.newcomers())
	b.motion.compareMeshes(b.now)
	b.motion.rest(b.scene, b.now-restFrames, b.now)
	b.FollowAnimations()
}

// FollowAnimations has the shadows of the scene's Animating traced again. Commit calls it.
func (b *Baker) FollowAnimations() {
	if !b.enabled() {
		return
	}
	for _, id := range b.scene.Animating {
		b.motion.changes = append(b.motion.changes, change{box: b.scene.Box(id), frame: b.now})
	}
	b.spreadChanges()
}

func (b *Baker) forgetMeshes(retired []*mesh.Mesh) {
	for _, m := range retired {
		b.trees.forget(m)
		for _, w := range b.workers {
			clear(w.gatherer.albedos) // which would keep materials alive
		}
	}
}

// spreadChanges tells each lamp of the changes within its reach.
func (b *Baker) spreadChanges() {
	for _, c := range b.motion.changes {
		if c.lasting {
			b.lastingLog.add(c)
		}
		b.found = b.lamps.reaching(b.found[:0], c.box)
		for _, l := range b.found {
			l.changes.add(c)
			l.changedAt = b.now
		}
	}
	b.motion.changes = b.motion.changes[:0]
}

// findDisplacedShadows marks the lamps that reach something which a shader moves. Only shaders know its shadow.
func (b *Baker) findDisplacedShadows() {
	for _, id := range b.scene.Animated() {
		if b.scene.Objects[id].Mesh.Reach > 0 {
			box := b.scene.Box(id)
			b.found = b.lamps.reaching(b.found[:0], box)
			for _, l := range b.found {
				if l.bounds.Overlaps(box) {
					l.displacedAt = b.now
				}
			}
		}
	}
}

// BeginFrame starts a frame that is drawn. If settle is set,
// the frame takes as long as its light needs, and everything counts as being at rest.
func (b *Baker) BeginFrame(environment Environment, lit, settle bool) {
	b.Stats = Stats{}
	if b.scene == nil || !lit && !b.lit {
		return
	}
	b.lit = lit
	if !lit {
		b.reset()
		return
	}
	b.setEnvironment(environment)
	b.settle = settle
	b.cachedID = -1
	b.lastRepeatedWork = b.repeatedWork
	b.work, b.repeatedWork = 0, 0
	b.background.loading = b.Atlas.used == 0
	b.background.began = time.Now()
	b.findDisplacedShadows()
	if settle && b.enabled() {
		b.lamps.rest(b.now, b.now)
		b.motion.rest(b.scene, b.now, b.now)
		b.spreadChanges()
	}
}

func (b *Baker) setEnvironment(next Environment) {
	if !(next.Bounce > 0 && geom.Finite(next.Bounce)) {
		next.Bounce = 0
	}
	scale := cmp.Or(b.scene.Scale, 1)
	if scale != b.scale || !b.tracesAlike(&next) {
		b.reset()
	} else if next == b.environment {
		return
	}
	b.scale, b.environment, b.ambientAt = scale, next, b.now
	b.Floor = rgb{}
	if next.Bounce == 0 { // nothing is darker than the ambient light, which is then exact
		for i, part := range next.Ambient {
			b.Floor[i] = float32(math.Pow(float64(max(0, part))*(1-next.AmbientSlope.Len()), 1/Gamma))
		}
	}
}

// tracesAlike reports whether the paths that have been traced still hold in another environment.
func (b *Baker) tracesAlike(next *Environment) bool {
	current := &b.environment
	if next.Quake != current.Quake {
		return false
	}
	// The strength of ordinary bounced light is applied afterwards. That of Quake's light is not.
	onlyScaled := next.Bounce > 0 && current.Bounce > 0 && b.lamps.quakeCount == 0 && !next.hasSky()
	return next.Bounce == current.Bounce || onlyScaled
}

// want has a side lit by the next lightWanted.
func (b *Baker) want(s *side) {
	if s.wantedAt != b.now {
		s.wantedAt = b.now
		b.wanted = append(b.wanted, s)
	}
}

// slightWork is the number of texels that are not worth waking another core for.
const slightWork = 1 << 12

// lightWanted builds those of the wanted sides that need it, and brings their direct light up to date.
func (b *Baker) lightWanted() {
	for _, s := range b.wanted {
		if b.needsBuilding(s) {
			b.unbuilt = append(b.unbuilt, s)
		}
	}
	b.forEach(len(b.unbuilt), false, (*worker).buildSide)
	for _, s := range b.unbuilt {
		b.install(s)
	}

	fresh := 0 // texels
	for _, s := range b.wanted {
		if s.checkedAt >= max(s.block.changedAt, s.block.restedAt) {
			continue
		}
		s.checkedAt = b.now
		for _, surface := range s.surfaces {
			b.stale = append(b.stale, staleSurface{surface, s.block})
			if surface.checkedAt == 0 {
				fresh += surface.size.X * surface.size.Y
			} else if (s.complete || s.sealable) && !s.chart.quake {
				s.block.refreshedAt = b.now
			}
		}
	}
	before := b.work
	b.forEach(len(b.stale), fresh+b.lastRepeatedWork < slightWork, (*worker).refreshStale)
	if fresh == 0 {
		b.repeatedWork += b.work - before
	}
	b.wanted, b.unbuilt, b.stale = emptied(b.wanted), emptied(b.unbuilt), emptied(b.stale)
}

// needsBuilding reports whether a side has no surfaces, or may have other walls on it than it was cut for.
func (b *Baker) needsBuilding(s *side) bool {
	if s.surfaces == nil {
		return s.failedAt == 0 || b.now-s.failedAt > restFrames
	}
	if s.chart == nil || b.motion.isMoving(s.block.object) {
		return false
	}
	if s.builtAt < s.block.movedAt { // the log has only what casts a shadow
		return true
	}
	if len(b.lastingLog.since(s.builtAt)) == 0 {
		return false
	}
	margin := (openMargin + 1) * math.Ldexp(s.block.texelSize(s.chart), int(s.level))
	if b.lastingLog.touches(s.block.place.Box(s.chart.bounds).Grown(2*margin), s.builtAt) {
		return true
	}
	s.builtAt = b.now
	return false
}

func (w *worker) buildSide(i int) {
	if s := w.baker.unbuilt[i]; s.chart == nil {
		buildProbe(s)
	} else {
		w.builder.build(s)
	}
}

func (w *worker) refreshStale(i int) { w.refresh(w.baker.stale[i].surface, w.baker.stale[i].block) }

// EndFrame does the frame's share of the work that can wait, nearest to an eye first.
func (b *Baker) EndFrame(eye geom.Vec) {
	if !b.enabled() {
		return
	}
	b.shedLoad()
	b.workInBackground(eye)
	for _, s := range b.visible {
		for _, surface := range s.surfaces {
			surface.shownAt = b.now
		}
	}
	b.visible = emptied(b.visible)
	b.sortDropped(geom.NoBox())
	b.trim()
	b.Stats.Texels, b.Stats.Work = b.Atlas.used, b.work
}

// shedLoad leaves ordinary lamps to shaders where their light keeps changing by more than is worth following, as
// it does under a crowd or a moving sun.
func (b *Baker) shedLoad() {
	const (
		maxRepeatedWork     = 1 << 18 // about two milliseconds
		maxOverloadedFrames = 4
	)
	if b.repeatedWork <= maxRepeatedWork || b.settle {
		b.overloaded = 0
		return
	}
	b.overloaded++
	if b.overloaded < maxOverloadedFrames {
		return
	}
	for _, s := range b.visible {
		if s.block.refreshedAt == b.now {
			s.block.busy = true
		}
	}
}
