package lightmap

import (
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/lighting"
	"github.com/warren/warren/engine/internal/quakelight"
)

// The size of a texel, and what is worth a lightmap. Lengths and areas are in texels of the finest level.
const (
	texelsPerPerson = 8
	// levelDistance is how many of its texels away a chart is when it takes the next coarser level.
	levelDistance = 192
	maxLevel      = 8
	// maxExtent is the longest side of a chart that has a lightmap at the finest level.
	maxExtent = 512

	// Below these, shaders light a thing better, and the triangles would cost more to list than they save.
	minObjectExtent = 16
	minChartArea    = 4
	minTriangleArea = 1

	// A block with many tiny charts is a detailed model. Those charts share a probe.
	tinyArea   = 1
	manyCharts = 64
)

// placedObject is what is kept for an object of the scene.
type placedObject struct {
	model  *model
	blocks []*placedBlock // nil where there is none yet
	count  int            // of the blocks that are not nil
	scales geom.Vec       // the lengths of its axes, when its charts were sized
}

// placedBlock is a block of one object.
type placedBlock struct {
	baker  *Baker
	object int32
	index  int // among the model's blocks
	block  *block
	charts []placedChart // nil until they are needed
	probe  *side

	// As of the frame updatedAt.
	updatedAt   int
	place       geom.Affine
	bounds      geom.Box
	lamps       []*lamp
	restedAt    int  // the last frame in which one of its lamps came to rest
	movedAt     int  // the last frame in which its place changed
	changedAt   int  // the last frame in which anything happened to its light
	perPixel    bool // the direct light of ordinary lamps is left to shaders
	needsBaking bool // it gets bounced, sky or Quake light, which only the baker works out

	// busy is set while its light changes too much to be kept up with.
	busy        bool
	refreshedAt int
	anySealable bool

	// For the view that is being split.
	viewNumber     int
	eye            geom.Vec // in the object's space
	perPixelBounds geom.Box // in the object's space
}

// placedChart is a chart of one object.
type placedChart struct {
	fullyBakeable bool  // it is large and flat enough for a complete lightmap
	sealable      bool  // see reach.go; every chart that is fullyBakeable is
	probed        bool  // it never has a lightmap
	minLevel      uint8 // at which it fits the atlas
	sides         []*side

	// For the view that is being split.
	viewNumber int
	shown      *side // nil if shaders light it, or it is turned away
	turnedAway bool
}

// texelSize returns the side of a chart's finest texels, in the world.
func (p *placedBlock) texelSize(c *chart) float64 {
	if c.quake {
		return quakelight.TexelSize * p.place.Stretch()
	}
	return p.baker.texelSize()
}

// texelCount returns a chart's area in its finest texels.
func (p *placedBlock) texelCount(c *chart) float64 {
	texel := p.texelSize(c)
	return c.area * p.place.Normal(c.plane.Normal).Len() / (texel * texel)
}

func (b *Baker) texelSize() float64 { return b.scale / texelsPerPerson }

// isSmall reports whether an object is too small for complete lightmaps.
func (b *Baker) isSmall(id int32) bool {
	object := &b.scene.Objects[id]
	half, place := object.Mesh.Tree[0].Box().Half(), &object.Place
	diagonal2 := 4 * (half.X*half.X*place.X.Dot(place.X) + half.Y*half.Y*place.Y.Dot(place.Y) +
		half.Z*half.Z*place.Z.Dot(place.Z))
	least := minObjectExtent * b.texelSize()
	return diagonal2 < least*least
}

// isLarge reports whether what fills a box is large enough for lightmaps.
func (b *Baker) isLarge(box geom.Box) bool {
	return 2*box.Half().Len() >= minObjectExtent*b.texelSize()
}

// needsBaking reports whether a box may get other light than the ambient light and that of ordinary lamps.
func (b *Baker) needsBaking(box geom.Box) bool {
	return b.environment.Bounce > 0 || b.environment.Quake != (quakelight.World{}) || b.lamps.reachedByQuake(box)
}

// update follows the object and the lamps around it, once in a frame.
func (p *placedBlock) update() {
	b := p.baker
	if p.updatedAt == b.now {
		return
	}
	place := &b.scene.Objects[p.object].Place
	moved := p.updatedAt == 0 || !place.Equal(&p.place)
	if moved {
		p.place = *place
		p.bounds = place.Box(p.block.bounds)
		if p.isRigged() {
			p.bounds = b.scene.Box(int(p.object))
		}
		p.movedAt, p.changedAt = b.now, b.now
	}
	if moved || b.lamps.placedAt > p.updatedAt {
		p.noteLampChanges() // of those that are about to leave the list too
		p.lamps = b.lamps.reaching(emptied(p.lamps), p.bounds)
	}
	p.updatedAt = b.now
	p.noteLampChanges()
	p.busy = p.busy && !b.settle && b.now-p.changedAt <= restFrames
	p.perPixel = p.busy || slices.ContainsFunc(p.lamps, p.spoilsLightmap)
	p.needsBaking = b.needsBaking(p.bounds)
}

// isRigged reports whether the block stands for the whole of a rigged object. It then has a probe, and no charts.
func (p *placedBlock) isRigged() bool { return p.baker.scene.Objects[p.object].IsRigged() }

func (p *placedBlock) noteLampChanges() {
	p.changedAt = max(p.changedAt, p.baker.ambientAt)
	for _, l := range p.lamps {
		p.changedAt = max(p.changedAt, l.changedAt)
		p.restedAt = max(p.restedAt, l.restedAt)
	}
}

// spoilsLightmap reports whether a lamp reaches the block, and makes shaders work out all ordinary light there.
// An unbakeable lamp does not, since shaders can add it alone. They cannot do that for a sun.
func (p *placedBlock) spoilsLightmap(l *lamp) bool {
	if l.IsQuake() || !l.bounds.Overlaps(p.bounds) {
		return false
	}
	return l.Sun && l.Unbakeable(p.baker.scale) || l.displacedAt == p.baker.now
}

// hasUnbakeableLamp reports whether one may reach a box.
func (b *Baker) hasUnbakeableLamp(box geom.Box) bool {
	return b.AnyLight(box, func(l *lighting.Light) bool { return l.Unbakeable(b.scale) })
}

// mayBeLightmapped reports whether any of the block may take its light from the baker. If so, it has its charts.
func (p *placedBlock) mayBeLightmapped(m *model) bool {
	if p.charts == nil {
		texel := p.baker.texelSize() / p.place.Stretch()
		if !p.needsBaking && (p.busy || m.largestArea(p.block) < minTriangleArea*texel*texel) {
			return false
		}
		if m.uncharted == len(m.blocks) {
			p.baker.trees.prepare(m.mesh)
		}
		m.chart(p.block, &p.baker.charter)
		p.sizeCharts()
	}
	return p.needsBaking || p.anySealable && !p.busy
}

func (p *placedBlock) sizeCharts() {
	p.charts = make([]placedChart, len(p.block.charts))
	p.baker.chartedFaces += p.block.charted
	isSmall := p.baker.isSmall(p.object)
	var tiny []int
	for i := range p.charts {
		c, placed := &p.block.charts[i], &p.charts[i]
		texel := p.texelSize(c)
		area := p.texelCount(c)
		half := c.bounds.Half()
		u, v := c.plane.Normal.Tangents()
		along := func(axis geom.Vec) float64 { return 2 * axis.Abs().Dot(half) * p.place.Direction(axis).Len() }
		extent := max(along(u), along(v))
		placed.minLevel = uint8(max(0, math.Ceil(math.Log2(extent/texel/maxExtent))))
		placed.probed = c.displaced || extent > p.baker.scene.GiantSize()/2

		isLarge := area >= max(minChartArea, minTriangleArea*float64(len(c.corners)/3)) && !isSmall
		isPlainWall := isLarge && !c.curved && !c.reflective && placed.minLevel <= maxSealedLevel
		placed.sealable = !placed.probed && (c.quake || isPlainWall)
		placed.fullyBakeable = placed.sealable && (c.quake || !c.glossy && placed.minLevel == 0)
		p.anySealable = p.anySealable || placed.sealable
		if area < tinyArea && !c.quake {
			tiny = append(tiny, i)
		}
	}
	if len(tiny) >= manyCharts {
		for _, i := range tiny {
			p.charts[i].probed = true
		}
	}
}

// sideFor returns the side of a chart that suits an eye at some place in the world, or nil if shaders light it.
func (p *placedBlock) sideFor(i int, back bool, eye geom.Vec) *side {
	c, placed := &p.block.charts[i], &p.charts[i]
	key := sideKey{back: back, complete: placed.fullyBakeable && !p.perPixel}
	key.sealable = !key.complete && placed.sealable && !p.busy
	switch {
	case !key.complete && !key.sealable && !p.needsBaking:
		return nil
	case placed.probed:
		return p.probeSide()
	}

	key.level = placed.minLevel
	if !key.complete && !c.quake { // what is left changes slowly from place to place
		key.level = max(key.level, 1)
	}
	firstStep := levelDistance * p.texelSize(c)
	furthest := p.bounds.Centre().Sub(eye).Abs().Add(p.bounds.Half())
	if furthest.Dot(furthest) > firstStep*firstStep {
		distance := p.place.Box(c.bounds).Nearest(eye).Sub(eye).Len()
		_, level := math.Frexp(distance / firstStep)
		key.level = max(key.level, uint8(max(0, min(level, maxLevel))))
	}

	for _, s := range placed.sides {
		if s.sideKey == key {
			return s
		}
	}
	s := &side{sideKey: key, block: p, chart: c}
	placed.sides = append(placed.sides, s)
	return s
}
