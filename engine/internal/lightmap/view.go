package lightmap

import (
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/mesh"
)

// Source says where a draw's light comes from.
type Source uint8

// The sources.
const (
	FromShaders               Source = iota // which is so for all that is left in a cull.List
	FromLightmap                            // all of it
	FromLightmapAndUnbakeable               // shaders add the direct light of unbakeable lamps to a lightmap
	FromLightmapAndAllLamps                 // they add that of all ordinary lamps
	FromProbe                               // they add it to a probe

	Sources // how many there are
)

// HasLightmap reports whether a draw with this source reads a lightmap, and has vertices of its own.
func (s Source) HasLightmap() bool { return s != FromShaders && s != FromProbe }

// View is the part of what a view shows that takes its light from a Baker.
type View struct {
	Draws []Draw
	// PerPixel has boxes around everything in the view, here or not, that needs shaders for all ordinary lamps.
	PerPixel []geom.Box
	// Unbakeable has boxes around what needs them for only the unbakeable ones.
	Unbakeable []geom.Box
}

// Draw is a run of one object's triangles. Unless they are lit by a probe, they have vertices of their own.
// One that is made outside this package is dark and has no area, which serves to have a shader compiled.
type Draw struct {
	cull.Draw
	Source Source

	side *side
	eye  geom.Vec // in the object's space
}

// AppendVertices appends three vertices for each triangle that some of the draw's faces have been cut into.
// All of them are to be drawn, however they wind.
func (d *Draw) AppendVertices(vertices []Vertex, first, count uint32) []Vertex {
	// A cut and the foot of its wall are rounded to pixels apart, and the far side could show between them.
	// So cuts move away from the eye, under their walls, by this share of their distance.
	const tuck = 1e-3
	s, start := d.side, len(vertices)
	if s == nil {
		return append(vertices, Vertex{}, Vertex{}, Vertex{})
	}
	slot := uint32(s.block.block.places[first-s.block.block.first].slot)
	vertices = append(vertices, s.vertices[s.starts[slot]:s.starts[slot+count]]...)
	if len(s.slides) == 0 {
		return vertices
	}
	foot := d.eye.AddScaled(s.chart.plane.Normal, -s.chart.plane.Height(d.eye))
	for i := start; i < len(vertices); i++ {
		v := &vertices[i]
		if v.Normal[3] == 0 {
			continue
		}
		shift := v.position().Sub(foot).Mul(tuck)
		v.Position = v.position().Add(s.slides[v.Normal[3]-1].allow(shift)).Narrow()
	}
	return vertices
}

// slide keeps the end of a cut on the chart's border, since it would open a crack if it left that.
// It has the directions of both. The zero slide is for a corner within the chart, which may move anywhere.
type slide struct{ border, cut geom.Vec }

// allow returns a move along the border that takes the cut as far sideways as a shift would.
func (s slide) allow(shift geom.Vec) geom.Vec {
	const minSine = 0.1 // a cut that runs almost along the border would have to slide very far
	if s == (slide{}) {
		return shift
	}
	sine := s.border.Cross(s.cut)
	return s.border.Mul(shift.Cross(s.cut).Dot(sine) / max(sine.Dot(sine), minSine*minSine))
}

// MayUse reports whether a material within a box is likely to be drawn from a source, in the scene as it is lit now.
func (b *Baker) MayUse(m *mesh.Material, box geom.Box, source Source) bool {
	if !b.enabled() || !takesLight(m) {
		return source == FromShaders
	}
	k, needsBaking := kindOf(m), b.needsBaking(box)
	switch source {
	case FromLightmap:
		return !k.displaced && (!k.glossy || b.isLarge(box))
	case FromShaders:
		return !needsBaking
	case FromLightmapAndUnbakeable:
		return !k.displaced && !k.glossy && b.isLarge(box) && b.hasUnbakeableLamp(box)
	case FromLightmapAndAllLamps:
		return !k.quake && (needsBaking || k.glossy && b.isLarge(box))
	default:
		return needsBaking && !k.quake
	}
}

// splitter sorts what a view shows by where its light comes from.
type splitter struct {
	*Baker
	number         int // counts views
	eye, detailEye geom.Vec
	view           *View
	shaderDraws    []cull.Draw
	blocks         []*placedBlock // that are in the view
	lastObject     int32          // whose box was added to PerPixel
}

// Split moves those of a list's triangles that take light from the baker to a view, and brings their direct light up
// to date. The eye decides which sides show. The detailEye decides how fine their texels are.
func (b *Baker) Split(list *cull.List, eye, detailEye geom.Vec, view *View) {
	view.Draws = emptied(view.Draws)
	view.PerPixel, view.Unbakeable = view.PerPixel[:0], view.Unbakeable[:0]
	if !b.enabled() {
		view.PerPixel = append(view.PerPixel, geom.Box{}.Grown(endless))
		return
	}
	s := &b.splitter
	s.Baker, s.view, s.eye, s.detailEye, s.lastObject = b, view, eye, detailEye, -1
	s.number++
	for _, d := range list.Draws {
		s.splitDraw(d)
	}
	list.Instances = slices.DeleteFunc(list.Instances, s.splitInstance)
	b.visible = append(b.visible, b.wanted...)
	b.lightWanted()

	s.chooseSources()
	for _, p := range s.blocks {
		if !p.perPixelBounds.Empty() {
			s.addPerPixel(p.place.Box(p.perPixelBounds).Grown(b.scene.Objects[p.object].Mesh.Reach))
		}
	}
	s.blocks = emptied(s.blocks)
	list.Draws, s.shaderDraws = s.shaderDraws, emptied(list.Draws)
	s.view = nil
}

// chooseSources follows the lighting of the view's sides. It takes out the draws that shaders must light alone.
func (s *splitter) chooseSources() {
	kept := s.view.Draws[:0]
	for _, d := range s.view.Draws {
		if d.side.surfaces == nil { // the atlas is full
			s.leave(d.Draw)
			continue
		}
		d.Source = d.side.source()
		s.noteLampsNeeded(&d)
		if d.Source == FromShaders {
			s.addToShaderDraws(d.Draw)
		} else {
			kept = append(kept, d)
		}
	}
	clear(s.view.Draws[len(kept):])
	s.view.Draws = kept
}

// noteLampsNeeded has the lamps planned that shaders need for a draw.
func (s *splitter) noteLampsNeeded(d *Draw) {
	p, c := d.side.block, d.side.chart
	switch d.Source {
	case FromLightmapAndUnbakeable:
		s.view.Unbakeable = withBox(s.view.Unbakeable, p.place.Box(c.bounds))
	case FromShaders, FromLightmapAndAllLamps:
		p.perPixelBounds = p.perPixelBounds.Union(c.bounds)
	}
}

// withBox appends a box. To a long list, it adds by widening the last.
func withBox(boxes []geom.Box, box geom.Box) []geom.Box {
	const maxBoxes = 32 // beyond which testing each costs more than it saves
	if len(boxes) < maxBoxes {
		return append(boxes, box)
	}
	boxes[len(boxes)-1] = boxes[len(boxes)-1].Union(box)
	return boxes
}

func (s *splitter) addPerPixel(box geom.Box) { s.view.PerPixel = withBox(s.view.PerPixel, box) }

// leave lets shaders light a draw, and takes its whole object to need them.
func (s *splitter) leave(d cull.Draw) {
	s.shaderDraws = append(s.shaderDraws, d)
	s.leaveObject(d.Object)
}

func (s *splitter) leaveObject(id int32) {
	if id != s.lastObject {
		s.lastObject = id
		s.addPerPixel(s.scene.Box(int(id)))
	}
}

// isShaderLit reports whether an object is of no concern to the baker.
func (b *Baker) isShaderLit(id int32) bool {
	if det := b.scene.Objects[id].Place.Det(); det == 0 || !geom.Finite(det) {
		return true
	}
	hasNoLightmap := b.scene.Objects[id].IsRigged() || b.isSmall(id)
	return hasNoLightmap && !b.needsBaking(b.scene.Box(int(id)))
}

// splitInstance reports whether an object can no longer be drawn as an instance. It has then been split.
func (s *splitter) splitInstance(id int32) bool {
	if s.isShaderLit(id) {
		s.leaveObject(id)
		return false
	}
	object := s.placedObject(id)
	if !s.placedBlock(id, object, 0).mayBeLightmapped(object.model) { // an instance has only one
		s.leaveObject(id)
		return false
	}
	var first uint32
	for _, run := range object.model.mesh.Runs {
		s.splitDraw(cull.Draw{Material: run.Material, Object: id, First: first, Count: run.End - first})
		first = run.End
	}
	return true
}

func (s *splitter) splitDraw(d cull.Draw) {
	if !takesLight(d.Material) {
		s.shaderDraws = append(s.shaderDraws, d)
		return
	}
	if d.Object != s.cachedID && s.isShaderLit(d.Object) {
		s.leave(d)
		return
	}
	object := s.placedObject(d.Object)
	if object.model.mesh.Rig != nil {
		probe := s.placedBlock(d.Object, object, 0).probeSide()
		s.want(probe)
		s.addToView(d, probe)
		s.leaveObject(d.Object)
		return
	}
	for end := d.First + d.Count; d.First < end; d.First += d.Count {
		p := s.placedBlock(d.Object, object, object.model.blockAt(d.First))
		d.Count = min(end, p.block.first+p.block.count) - d.First
		if p.viewNumber != s.number {
			p.viewNumber = s.number
			toLocal := p.place.Inverse()
			p.eye = toLocal.Point(s.eye)
			p.perPixelBounds = geom.NoBox()
			s.blocks = append(s.blocks, p)
		}
		if p.mayBeLightmapped(object.model) {
			s.splitByChart(p, d)
		} else {
			s.addToShaderDraws(d)
			p.perPixelBounds = p.block.bounds
		}
	}
}

// splitByChart splits a draw that lies within one block.
func (s *splitter) splitByChart(p *placedBlock, d cull.Draw) {
	places := p.block.places[d.First-p.block.first:][:d.Count]
	for len(places) > 0 {
		index := places[0].chart
		d.Count = 1
		for int(d.Count) < len(places) && places[d.Count].chart == index {
			d.Count++
		}
		s.splitRun(p, index, d)
		places = places[d.Count:]
		d.First += d.Count
	}
}

// splitRun sorts a draw whose faces are all in one chart, or in none.
func (s *splitter) splitRun(p *placedBlock, index uint16, d cull.Draw) {
	if index == noChart {
		s.addToShaderDraws(d)
		p.perPixelBounds = p.perPixelBounds.Union(p.block.looseBounds)
		return
	}
	chart := &p.charts[index]
	if chart.viewNumber != s.number {
		s.chooseSide(p, int(index))
	}
	switch {
	case chart.turnedAway:
	case chart.shown == nil:
		s.addToShaderDraws(d)
	default:
		s.addToView(d, chart.shown)
	}
}

func (s *splitter) chooseSide(p *placedBlock, i int) {
	c, placed := &p.block.charts[i], &p.charts[i]
	placed.viewNumber = s.number
	back := c.plane.Height(p.eye) < 0
	placed.turnedAway = back && c.oneSided && !placed.probed && (placed.sealable || p.needsBaking)
	if placed.turnedAway {
		return
	}
	placed.shown = p.sideFor(i, back, s.detailEye)
	if placed.shown != nil {
		s.want(placed.shown)
	}
	if placed.shown == nil || placed.probed {
		p.perPixelBounds = p.perPixelBounds.Union(c.bounds)
	}
}

// continues reports whether a draw goes on where another ends.
func continues(last, next *cull.Draw) bool {
	return last.Object == next.Object && last.Material == next.Material && last.First+last.Count == next.First
}

func (s *splitter) addToShaderDraws(d cull.Draw) {
	if n := len(s.shaderDraws); n > 0 && continues(&s.shaderDraws[n-1], &d) {
		s.shaderDraws[n-1].Count += d.Count
		return
	}
	s.shaderDraws = append(s.shaderDraws, d)
}

func (s *splitter) addToView(d cull.Draw, shown *side) {
	draws := s.view.Draws
	if n := len(draws); n > 0 && draws[n-1].side == shown && continues(&draws[n-1].Draw, &d) {
		draws[n-1].Count += d.Count
		return
	}
	s.view.Draws = append(s.view.Draws, Draw{Draw: d, side: shown, eye: shown.block.eye})
}
