package lighting

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/quakelight"
)

// Light is a light in the world.
type Light struct {
	At, Toward geom.Vec   // Toward has length 1
	Color      [3]float32 // in linear light, times its intensity
	Range      float64
	Cone       float64 // a spot's whole opening in degrees, or 0
	Sun        bool
	// InverseSquare makes a lamp fade as real light does, so that Color is its light at a distance of 1.
	InverseSquare bool
	// InnerCone is the opening, in degrees, within which such a spot has its full light.
	InnerCone float64
	// Steady is Color without any flicker. If it is zero, it is taken to be Color.
	Steady [3]float32
	// Dip is the share of Steady that is missing when it flickers at its dimmest. Only the rest bounces,
	// since bounced light cannot follow a flicker, and would fill a room that should be dark.
	Dip float32
	// Quake, if it has a falloff, makes it a light of Quake's. Its colors are then stored values, and
	// it shines only through lightmaps.
	Quake quakelight.Lamp
}

// IsQuake reports whether the light follows Quake's model.
func (l *Light) IsQuake() bool { return l.Quake.Falloff != quakelight.NotQuake }

// Unbakeable reports whether the light is more than a lightmap can show, where a person has some height.
func (l *Light) Unbakeable(scale float64) bool {
	const minRangePerPerson, maxIntensity = 1.5, 4
	if l.IsQuake() {
		return false
	}
	isSpot := !l.Sun && l.Cone > 0 // the edge of its cone is mostly sharper than a texel
	tooShort := !l.Sun && l.Range < minRangePerPerson*scale
	tooBright := !l.InverseSquare && slices.Max(l.Steady[:]) > maxIntensity
	isNegative := slices.Min(l.Steady[:]) < 0
	return isSpot || tooShort || tooBright || isNegative
}

// NearestSquared is the square of the distance within which an InverseSquare lamp gets no brighter.
const NearestSquared = 0.01

// Penumbra returns the cosines between which a spot's light fades in, from its edge to where it is full.
func (l *Light) Penumbra() (outer, inner float64) {
	const usualShare, narrowest = 0.25, 1e-5 // of the way to its axis; what single precision can still tell apart
	halfCos := func(degrees float64) float64 { return math.Cos(degrees * math.Pi / 360) }
	outer = halfCos(l.Cone)
	switch {
	case l.IsQuake() && l.Quake.SoftCone > 0:
		inner = halfCos(l.Quake.SoftCone)
	case l.IsQuake():
		inner = outer
	case l.InverseSquare:
		inner = halfCos(l.InnerCone)
	default:
		inner = outer + usualShare*(1-outer)
	}
	return outer, max(inner, outer+narrowest)
}

// Shines reports whether there is a light, and it can be drawn. Nil is no light.
func (l *Light) Shines() bool { return l != nil && l.finite() && (l.Sun || l.Range > 0) }

// finite reports whether the light has no infinite number and no NaN, either of which would spoil every pixel.
func (l *Light) finite() bool {
	sum := l.At.Len() + l.Toward.Len() + geom.Widen(&l.Color).Len() + l.Range + l.Cone + l.InnerCone +
		l.Quake.Core + l.Quake.Wrap + l.Quake.SoftCone + l.Quake.Bounce
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// Job is a shadow map, or a part of one, to draw.
type Job struct {
	View    cull.View
	List    *cull.List      // nil if the map is to show everything in shadow
	Sun     bool            // it lies in the suns' texture, and not in the atlas
	Tile    image.Rectangle // the whole map
	Scissor image.Rectangle // the part to clear and draw
}

// Planner holds the lights, each named by a small number. The zero value is
// empty, and plans no shadow maps before SetQuality.
type Planner struct {
	// Jobs are the shadow maps to draw before this frame.
	Jobs []Job
	// Suns are the suns that shine, which are the brightest MaxSuns.
	Suns []*Sun
	// Atlas says where lamps' shadow maps lie.
	Atlas Atlas
	// Cells and Table are read by shaders: see Grid.
	Cells []float32
	Table [][4]float32
	// DroppedSuns and DroppedLamps count the lights that this frame has no room for.
	DroppedSuns, DroppedLamps int

	lamps                 map[int]*lamp
	index                 bvh.Index // of the lamps' ranges
	spots, inverseSquares int       // counts of those kinds of lamp
	suns                  map[int]*Sun
	sunsChanged           bool

	scene      *cull.Scene
	scale      float64 // the scene's, in the last frame
	mode       cull.Mode
	culler     cull.Culler
	world      geom.Box  // holds the scene, and light is not followed beyond it
	allCasters cull.List // in mode None, every shadow map's list

	frame   int
	grids   []*Grid // of this frame's views
	ranking []rankedLamp
	links   []link
}

// Len returns the number of lights.
func (p *Planner) Len() int { return len(p.lamps) + len(p.suns) }

// HasLamps reports whether there is any light but the sun.
func (p *Planner) HasLamps() bool { return len(p.lamps) > 0 }

// HasSpots reports whether any light is a spot.
func (p *Planner) HasSpots() bool { return p.spots > 0 }

// HasInverseSquares reports whether any lamp is InverseSquare.
func (p *Planner) HasInverseSquares() bool { return p.inverseSquares > 0 }

// SetQuality sets the side of the sharpest of a lamp's shadow maps, and that of
// the largest texture that the driver takes. Every map will be drawn again.
func (p *Planner) SetQuality(largestTile, maxTexture int) {
	for _, l := range p.lamps {
		l.releaseSlots()
	}
	p.Atlas = newAtlas(largestTile, maxTexture)
	p.invalidateAll()
}

// Set adds or changes a light. Nil removes it.
func (p *Planner) Set(id int, light *Light) {
	switch {
	case !light.Shines() || light.IsQuake():
		p.removeLamp(id)
		p.removeSun(id)
	case light.Sun:
		p.removeLamp(id)
		p.setSun(id, light)
	default:
		p.removeSun(id)
		p.setLamp(id, light)
	}
}

func (p *Planner) setLamp(id int, light *Light) {
	if p.lamps == nil {
		p.lamps = map[int]*lamp{}
	}
	l := p.lamps[id]
	if l == nil {
		l = &lamp{id: id}
		p.lamps[id] = l
	}
	l.Color = light.Color
	l.Steady, l.Dip = light.Steady, light.Dip
	if l.Light == *light { // a flicker keeps its shadows
		return
	}
	p.count(l, -1)
	l.Light = *light
	p.count(l, 1)
	l.invalidate()
	p.index.Set(id, l.At, geom.Vec{X: l.Range, Y: l.Range, Z: l.Range})
}

// count keeps the numbers of the kinds of lamp that shaders have special code for.
func (p *Planner) count(l *lamp, by int) {
	if l.Cone > 0 {
		p.spots += by
	}
	if l.InverseSquare {
		p.inverseSquares += by
	}
}

func (p *Planner) removeLamp(id int) {
	l := p.lamps[id]
	if l == nil {
		return
	}
	p.count(l, -1)
	l.releaseSlots()
	*l = lamp{} // scratch lists may still point here, and must not keep its voxels and casters alive
	delete(p.lamps, id)
	p.index.Remove(id)
}

// Begin starts a frame, and invalidates what the scene's changes have made wrong. Call it after
// every Commit of the scene, also for frames that are not drawn. The mode says how lights are culled.
func (p *Planner) Begin(scene *cull.Scene, mode cull.Mode) {
	p.index.Commit()
	p.scene = scene
	p.frame++
	p.grids = p.grids[:0]
	p.chooseSuns()

	undrawn := len(p.Jobs) > 0
	p.JobsDone()
	worldChanged := p.fitWorld()
	rescaled := scene.Scale != p.scale
	p.scale = scene.Scale
	if undrawn || rescaled || mode != p.mode {
		p.invalidateAll()
	} else if worldChanged {
		p.invalidateLamps()
	}
	p.mode = mode
	p.FollowChanges()
}

// FollowChanges invalidates what the scene's Changed has made wrong. Begin calls it.
func (p *Planner) FollowChanges() {
	if p.mode == cull.None && len(p.scene.Changed) > 0 {
		p.invalidateAll()
	}
	for _, box := range p.scene.Changed {
		p.index.Overlapping(box, func(id int) { p.lamps[id].invalidateBox(box) })
		for _, sun := range p.Suns {
			sun.invalidateBox(box)
		}
	}
}

// JobsDone says that the Jobs have been drawn. If it is not called, the next frame trusts no shadow map.
func (p *Planner) JobsDone() {
	clear(p.Jobs) // a job points into its lamp, and would keep it alive after its removal
	p.Jobs = p.Jobs[:0]
}

func (p *Planner) invalidateAll() {
	p.invalidateLamps()
	for _, sun := range p.Suns {
		sun.invalidate()
	}
}

func (p *Planner) invalidateLamps() {
	for _, l := range p.lamps {
		l.invalidate()
	}
}

const (
	// roundingMargin, a share of the scene's radius, keeps the outermost surfaces inside the world's box.
	roundingMargin = 1e-6
	// growthMargin, a share of the scene's half size that way, is added to a side that has grown,
	// so that it can grow again for free.
	growthMargin = 1.0 / 8
	// widestMargin is the share of the radius beyond which the scene has shrunk, and the box is fitted afresh.
	widestMargin = 1.0 / 4
)

// fitWorld keeps a box around the scene, and reports whether it has changed. The box is tight
// where it can be: light that is followed under the ground would seem to be in view from everywhere.
func (p *Planner) fitWorld() bool {
	bounds := p.scene.Bounds()
	if !p.HasLamps() || bounds.Empty() {
		p.world = geom.NoBox()
		return p.HasLamps()
	}
	radius := bounds.Half().Len()
	if p.frame == 1 || p.world.Empty() || !bounds.Grown(widestMargin*radius).Contains(p.world) {
		p.world = bounds.Grown(roundingMargin * radius)
		return true
	}
	if p.world.Contains(bounds) {
		return false
	}
	larger := geom.Around(bounds.Centre(), bounds.Half().Mul(1+growthMargin)).Grown(roundingMargin * radius)
	growRange(&p.world.Min.X, &p.world.Max.X, 0, bounds, larger)
	growRange(&p.world.Min.Y, &p.world.Max.Y, 1, bounds, larger)
	growRange(&p.world.Min.Z, &p.world.Max.Z, 2, bounds, larger)
	return true
}

// growRange moves each end that the bounds have passed, along an axis, out to that of a larger box.
func growRange(low, high *float64, axis int, bounds, larger geom.Box) {
	if bounds.Min.Axis(axis) < *low {
		*low = larger.Min.Axis(axis)
	}
	if bounds.Max.Axis(axis) > *high {
		*high = larger.Max.Axis(axis)
	}
}

// Look finds the lamps that shine on what a culler has just found visible, within any of some boxes, which must
// stay as they are until Finish. Their shadow maps will be as sharp as they need to be for an eye at that place.
func (p *Planner) Look(shown *cull.Culler, within []geom.Box, eye geom.Vec, grid *Grid) {
	clear(grid.lamps)
	grid.lamps = grid.lamps[:0]
	grid.within = within
	if len(within) == 0 && grid.OnlyUnbakeable {
		return
	}
	matters := func(box geom.Box) bool {
		return p.mode == cull.None || slices.ContainsFunc(within, box.Overlaps) && shown.Shows(box)
	}
	p.index.Search(matters, func(id int) {
		if grid.OnlyUnbakeable && !p.lamps[id].Unbakeable(cmp.Or(p.scene.Scale, 1)) {
			return
		}
		entry := gridLamp{rankedLamp: rank(p.lamps[id], eye)}
		for i := range entry.faces {
			entry.faces[i] = p.faceMatters(entry.lamp, i, within, matters)
		}
		if entry.faces != [cubeFaces]bool{} {
			grid.lamps = append(grid.lamps, entry)
		}
	})
	p.chooseTileSizes(grid, eye)
	p.grids = append(p.grids, grid)
}

// faceMatters reports whether the light of a lamp's face reaches a box that matters, all of which touch those within.
func (p *Planner) faceMatters(l *lamp, i int, within []geom.Box, matters func(geom.Box) bool) bool {
	inFace := func(box geom.Box) bool { return l.inFace(i, box) }
	if p.mode != cull.None && !slices.ContainsFunc(within, inFace) {
		return false
	}
	f := &l.faces[i]
	if !f.valid {
		p.cullFace(l, i)
	}
	if p.mode != cull.None && !f.lights(matters) {
		return false
	}
	f.neededAt = p.frame
	return true
}

// Finish gives each lamp that was found its shadow maps, fits the suns' maps
// around the eye, and lists in Jobs those that have to be drawn.
func (p *Planner) Finish(eye geom.Vec) {
	p.Cells, p.Table = p.Cells[:0], p.Table[:0]
	p.DroppedLamps = 0
	if p.Atlas.bands == nil {
		return
	}
	if p.mode == cull.None {
		p.culler.ListAll(p.scene, &p.allCasters)
	} else {
		p.allCasters = cull.List{}
	}
	// The atlas may grow, which empties it, so all slots are claimed before any is planned.
	for _, grid := range p.grids {
		for i := range grid.lamps {
			entry := &grid.lamps[i]
			entry.slot = p.Atlas.claim(entry.lamp, entry.band, p.frame)
			if entry.slot == nil {
				p.DroppedLamps++
			}
		}
	}
	for _, grid := range p.grids {
		for _, entry := range grid.lamps {
			if entry.slot != nil {
				p.planFaces(entry.lamp, entry.slot)
			}
		}
	}
	for row, sun := range p.Suns {
		p.planSun(sun, row, eye)
	}
}

// planFaces adds a job for each of a slot's tiles that is out of date.
//
// A shader may look into a face that no view needs, where a cell of the grid reaches into
// it. None of its light gets there, so its map is only filled with shadow, which costs less.
func (p *Planner) planFaces(l *lamp, s *slot) {
	const inShadow = -1 // as a version
	// A texel's margin all round lets the shader filter without straying into the next tile.
	width := float64(s.side) / float64(s.side-2)
	for i := range l.faces {
		f := &l.faces[i]
		isNeeded := f.neededAt == p.frame
		if f.valid && s.versions[i] == f.version || !isNeeded && s.versions[i] == inShadow {
			continue
		}
		job := Job{Tile: s.tile(i), Scissor: s.tile(i)}
		s.versions[i] = inShadow
		if isNeeded {
			s.versions[i] = f.version
			job.View, job.List = p.faceView(l, i, width), &f.casters
			if p.mode == cull.None {
				job.List = &p.allCasters
			}
		}
		p.Jobs = append(p.Jobs, job)
	}
}

// NearLimit returns the furthest that a shadow map's near plane is from its lamp. Without
// one, a lamp that reaches very far would shine through the walls that are close to it.
func (p *Planner) NearLimit() float64 {
	const sharePerPerson = 1.0 / 4 // with less, 16 bits of depth are too few far from the lamp
	return sharePerPerson * cmp.Or(p.scene.Scale, 1)
}

func (p *Planner) faceView(l *lamp, i int, width float64) cull.View {
	view := l.view(i, width)
	view.Near = min(view.Near, p.NearLimit())
	return view
}
