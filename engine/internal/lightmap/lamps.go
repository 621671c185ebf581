package lightmap

import (
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/bvh"
	"github.com/warren/warren/engine/internal/lighting"
)

// lampSet is the scene's lights.
type lampSet struct {
	byID      map[int]*lamp
	slots     []*lamp
	freeSlots []int
	index     bvh.Index // of the slots, but for the suns'
	suns      []*lamp
	restless  []*lamp

	placedAt    int      // the last frame in which one came, went or moved
	quakeBounds geom.Box // around the reach of Quake's lamps
	quakeCount  int
	steadyLog   changeLog // where the light that bounces has changed

	// Lamps that have been replaced since the last commit, and their replacements.
	outgoing map[lighting.Light]*lamp
	incoming []incomingLight
}

type incomingLight struct {
	id       int
	light    lighting.Light
	previous *lamp // that had the id, or nil
}

// set adds, changes or removes a light. All but a change of color takes effect at the next commit.
func (s *lampSet) set(id int, light *lighting.Light, now int) {
	l := s.byID[id]
	const anyScale = 0 // a change of color leaves the range as it is
	isRecolored := l != nil && light.Shines() && shape(l.Light) == shape(*light)
	if isRecolored && l.Unbakeable(anyScale) == light.Unbakeable(anyScale) {
		s.recolor(l, light, now)
		return
	}
	if s.byID == nil {
		s.byID = map[int]*lamp{}
		s.outgoing = map[lighting.Light]*lamp{}
	}
	if l != nil {
		delete(s.byID, id)
		if twin := s.outgoing[l.Light]; twin != nil {
			s.remove(twin, now)
		}
		s.outgoing[l.Light] = l
	}
	if light.Shines() || len(s.incoming) > 0 {
		// What counts is the last that is said of an id. One that does not shine stands for none.
		next := incomingLight{id: id, previous: l}
		if light.Shines() {
			next.light = *light
		}
		s.incoming = append(s.incoming, next)
	}
}

func (s *lampSet) recolor(l *lamp, light *lighting.Light, now int) {
	if l.Light == *light {
		return
	}
	isFlicker := withoutFlicker(l.Light) == withoutFlicker(*light)
	l.Light = *light
	if !isFlicker {
		s.updateSteady(l, now)
	}
	l.coloredAt, l.changedAt = now, now
}

// commit matches the lights that have come with those that have gone. After a level has been loaded
// again, most are the same under other ids, and keep their shadows.
func (s *lampSet) commit(now int) {
	if len(s.incoming)+len(s.outgoing) == 0 {
		return
	}
	slices.SortStableFunc(s.incoming, func(a, b incomingLight) int { return a.id - b.id })
	for i := range s.incoming {
		in := &s.incoming[i]
		if i+1 < len(s.incoming) && s.incoming[i+1].id == in.id {
			in.light = lighting.Light{}
			s.incoming[i+1].previous = in.previous // it is still the same lamp that moves
		} else if same := s.outgoing[in.light]; same != nil {
			delete(s.outgoing, in.light)
			s.byID[in.id] = same
			in.light = lighting.Light{}
		}
	}
	for i := range s.incoming {
		if in := &s.incoming[i]; in.light.Shines() {
			s.place(in, now)
		}
	}
	for _, l := range s.outgoing {
		s.remove(l, now)
	}
	clear(s.outgoing)
	s.incoming = emptied(s.incoming)
	s.index.Commit()
}

// place moves the lamp that had an id, or else makes one.
func (s *lampSet) place(in *incomingLight, now int) {
	l := in.previous
	if l != nil && s.outgoing[l.Light] == l {
		delete(s.outgoing, l.Light)
		s.count(l, -1)
	} else {
		l = s.newLamp()
	}
	s.byID[in.id] = l
	l.emitter = newEmitter(in.light)
	s.count(l, 1)
	s.updateSteady(l, now)
	l.placedAt, l.changedAt = now, now
	l.changes = l.changes[:0]
	s.reindex(l, now)
}

func (s *lampSet) newLamp() *lamp {
	l := &lamp{slot: len(s.slots)}
	l.steady.bounds = geom.NoBox()
	if last := len(s.freeSlots) - 1; last >= 0 {
		l.slot = s.freeSlots[last]
		s.freeSlots = s.freeSlots[:last]
	} else {
		s.slots = append(s.slots, nil)
	}
	s.slots[l.slot] = l
	return l
}

func (s *lampSet) remove(l *lamp, now int) {
	s.count(l, -1)
	s.noteSteady(l, now)
	s.index.Remove(l.slot)
	s.suns = slices.DeleteFunc(s.suns, func(other *lamp) bool { return other == l })
	if l.restless {
		s.restless = slices.DeleteFunc(s.restless, func(other *lamp) bool { return other == l })
	}
	s.slots[l.slot] = nil
	s.freeSlots = append(s.freeSlots, l.slot)
	*l = lamp{placedAt: now, changedAt: now} // surfaces that it shone on still point to it
	s.placedAt = now
}

// count keeps quakeCount, and marks quakeBounds as unknown when it changes.
func (s *lampSet) count(l *lamp, by int) {
	if l.IsQuake() {
		s.quakeCount += by
		s.quakeBounds = geom.NoBox()
	}
}

// reachedByQuake reports whether one of Quake's lamps may reach a box.
func (s *lampSet) reachedByQuake(box geom.Box) bool {
	if s.quakeCount == 0 {
		return false
	}
	if s.quakeBounds.Empty() {
		for _, l := range s.slots {
			if l != nil && l.IsQuake() {
				s.quakeBounds = s.quakeBounds.Union(l.bounds)
			}
		}
	}
	return s.quakeBounds.Overlaps(box)
}

func (s *lampSet) reindex(l *lamp, now int) {
	s.placedAt = now
	s.suns = slices.DeleteFunc(s.suns, func(other *lamp) bool { return other == l })
	if l.Sun || l.steady.Sun {
		s.index.Remove(l.slot)
		s.suns = append(s.suns, l)
		return
	}
	bounds := l.bounds.Union(l.steady.bounds)
	s.index.Set(l.slot, bounds.Centre(), bounds.Half())
}

// updateSteady follows a change at once if the lamp has been at rest. Otherwise it waits for rest.
func (s *lampSet) updateSteady(l *lamp, now int) {
	last := l.steadyChangedAt
	l.steadyChangedAt = now
	if l.restless || withoutFlicker(l.Light) == l.steady.Light {
		return
	}
	if last == 0 || now-last > restFrames {
		s.takeSteady(l, now)
		return
	}
	l.restless = true
	s.restless = append(s.restless, l)
}

func (s *lampSet) takeSteady(l *lamp, now int) {
	s.noteSteady(l, now)
	l.steady = newEmitter(withoutFlicker(l.Light))
	s.noteSteady(l, now)
}

func (s *lampSet) noteSteady(l *lamp, now int) {
	if l.steady.Color != [3]float32{} {
		s.steadyLog.add(change{box: l.steady.bounds, frame: now})
	}
}

// rest brings up to date the steady light of the lamps that have not changed after a frame.
func (s *lampSet) rest(frame, now int) {
	s.restless = slices.DeleteFunc(s.restless, func(l *lamp) bool {
		if l.steadyChangedAt > frame {
			return false
		}
		l.restless = false
		l.restedAt = now
		if withoutFlicker(l.Light) != l.steady.Light {
			s.takeSteady(l, now)
			s.reindex(l, now)
		}
		return true
	})
	s.index.Commit()
}

// reaching appends the lamps whose light, or steady light, may reach a box.
func (s *lampSet) reaching(found []*lamp, box geom.Box) []*lamp {
	found = append(found, s.suns...)
	s.index.Overlapping(box, func(slot int) { found = append(found, s.slots[slot]) })
	return found
}
