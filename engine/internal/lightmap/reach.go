package lightmap

import "slices"

// A surface is sealed if it is reached by none of the lamps that it leaves to shaders. They then add nothing to it.
// That spares their work. It also keeps a closed room dark, although shadow maps leak a few pixels where two thin
// walls meet. So large, flat surfaces are looked at here even if none of their direct light is baked.

// maxSealedLevel is bounds the size of a chart that can be sealed. One that fits the atlas only at a coarser
// level has its samples so far apart that the light from a window could fall between them.
const maxSealedLevel = 2

// refreshSealed finds out again whether a surface is sealed, if that may have changed after a frame.
func (w *worker) refreshSealed(s *surface, lamps []*lamp, since int) {
	if l := s.reachedBy; l != nil {
		// A lamp that keeps moving is taken to go on shining on it, until it is out of range or at rest.
		if !l.reachChangedSince(since) || l.restless && l.bounds.Overlaps(s.bounds) {
			return
		}
	}
	wasSealed := s.sealed
	s.reachedBy = nil
	for _, l := range lamps {
		isKnownToMiss := wasSealed && !l.reachChangedSince(since) && l.displacedAt != w.baker.now
		if !isKnownToMiss && w.reaches(l, s) {
			s.reachedBy = l
			break
		}
	}
	s.sealed = s.reachedBy == nil
	if s.sealed != wasSealed {
		s.stale = s.area()
	}
}

// reachChangedSince reports whether the lamp, or anything at rest within its range, has changed after a frame.
func (l *lamp) reachChangedSince(since int) bool {
	return max(l.placedAt, l.steadyChangedAt, l.restedAt) > since || slices.ContainsFunc(l.changes.since(since), isLasting)
}

// reaches reports whether a lamp that is not baked may shine on a surface.
// What moves is taken not to be in its way.
func (w *worker) reaches(l *lamp, s *surface) bool {
	const minRange = 2 // texels; a smaller pool of light could fall between the samples
	if w.baker.bakes(l, s) || l.Steady == (rgb{}) || !l.bounds.Overlaps(s.bounds) {
		return false
	}
	isTiny := !l.Sun && l.Range < minRange*s.toWorld.X.Len()
	if isTiny || l.displacedAt == w.baker.now {
		return true
	}
	p, inFront := projectionFrom(l, s)
	area := s.areaInRange(l)
	if !inFront || area.Empty() {
		return false
	}
	w.tracer.skipsMovers = true
	w.tracer.trace(s, l, &p, area)
	w.tracer.skipsMovers = false
	w.work += area.Dx() * area.Dy()
	return w.tracer.litCount > 0
}

// source returns where the light of a side comes from, once it is up to date.
func (s *side) source() Source {
	if s.chart == nil {
		return FromProbe
	}
	sealed := 0
	for _, surface := range s.surfaces {
		if surface.sealed {
			sealed++
		}
	}
	switch {
	case sealed == len(s.surfaces):
		return FromLightmap
	case s.complete:
		return FromLightmapAndUnbakeable
	case sealed == 0 && !s.block.needsBaking:
		return FromShaders
	}
	return FromLightmapAndAllLamps
}
