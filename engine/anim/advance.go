package anim

import (
	"fmt"
	"math"
	"slices"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/internal/text"
)

// Mark is a time in a clip at which an Event is sent.
type Mark struct {
	Clip    string
	Seconds float64
	Name    string
}

// Event says that a clip has passed a mark or, if Mark is empty, has played Once to its end.
type Event struct{ Clip, Mark string }

// timeRounding is the share of a clip or a fade that may be left when it counts as over.
// Key times are single precision, so without it a clip of exactly 26 steps can take 27.
const timeRounding = 1e-6

// Mark asks for an event, with a name, each time that a clip passes so many seconds. Asking again changes nothing.
func (p *Player) Mark(clip string, seconds float64, name string) error {
	if p.Model == nil {
		return errNoModel
	}
	found, err := p.Model.FindClip(clip)
	if err != nil {
		return err
	}
	if name == "" {
		return fmt.Errorf("a mark in the clip %s needs a name", text.Quote(found.Name))
	}
	if !geom.Finite(seconds) || seconds < 0 || seconds > found.Seconds*(1+timeRounding) {
		return fmt.Errorf("the clip %s lasts %.4g seconds, so it has no time %g", text.Quote(found.Name), found.Seconds, seconds)
	}
	mark := Mark{found.Name, seconds, name}
	if !slices.Contains(p.Marks, mark) {
		p.Marks = append(p.Marks, mark)
	}
	return nil
}

// Advance takes one step of so many seconds, and appends what happens in it to events. Only the
// latest motion of each layer sends events, and of a blend only the clip with the most weight.
func (p *Player) Advance(seconds float64, events []Event) []Event {
	if p.Model == nil {
		return events
	}
	p.advanceOverrides()
	if p.Paused {
		seconds = 0
	}
	for i := 0; i < len(p.Layers); i++ {
		layer := &p.Layers[i]
		layer.dropCovered()
		if len(layer.Tracks) == 0 {
			p.Layers = slices.Delete(p.Layers, i, i+1)
			i--
			continue
		}
		for t := range layer.Tracks {
			track := &layer.Tracks[t]
			hadEnded := track.Ended
			clip := track.advance(p.Model, seconds)
			if clip == nil || hadEnded || t < len(layer.Tracks)-1 {
				continue
			}
			if len(p.Marks) > 0 {
				events = p.appendMarks(events, track, clip)
			}
			if track.Ended {
				events = append(events, Event{Clip: clip.Name})
			}
		}
	}
	return events
}

// dropCovered removes the tracks that no longer show.
func (l *Layer) dropCovered() {
	for i := len(l.Tracks) - 1; i > 0; i-- {
		if l.Tracks[i].Now.Weight >= 1 {
			l.Tracks = slices.Delete(l.Tracks, 0, i)
			break
		}
	}
	if len(l.Tracks) > 0 && l.Tracks[0].Motion.isEmpty() {
		l.Tracks = slices.Delete(l.Tracks, 0, 1)
	}
}

// advance moves a track on, and returns its main clip, or nil if it has none or no time passes.
func (t *Track) advance(model *Model, seconds float64) *Clip {
	t.Before = t.Now
	if seconds == 0 {
		return nil
	}
	if t.Now.Weight < 1 {
		t.Now.Weight += seconds / t.Motion.Fade
		if t.Now.Weight > 1-timeRounding {
			t.Now.Weight = 1
		}
	}
	mix := model.mixOf(&t.Motion, t.Now.Parameter)
	length := mix.seconds()
	switch {
	case t.Ended:
	case length == 0:
		t.Ended = t.Motion.Once
	case t.Motion.Once:
		t.advanceOnce(t.Motion.Speed * seconds / length)
	default:
		phase := t.Now.Phase + t.Motion.Speed*seconds/length
		laps := math.Floor(phase)
		t.Now.Phase = phase - laps
		t.Before.Phase -= laps
	}
	return mix.main()
}

func (t *Track) advanceOnce(step float64) {
	t.Now.Phase += step
	if step > 0 && t.Now.Phase > 1-timeRounding {
		t.Now.Phase = 1
		t.Ended = true
	}
	if step < 0 && t.Now.Phase < timeRounding {
		t.Now.Phase = 0
		t.Ended = true
	}
}

// confine brings a phase into the range from 0 to 1: by wrapping for a loop, and by clamping otherwise.
func confine(phase float64, once bool) float64 {
	if once {
		return max(0, min(phase, 1))
	}
	return phase - math.Floor(phase)
}

func (p *Player) appendMarks(events []Event, track *Track, clip *Clip) []Event {
	for _, mark := range p.Marks {
		if mark.Clip != clip.Name {
			continue
		}
		phase := 0.0
		if clip.Seconds > 0 {
			phase = min(mark.Seconds/clip.Seconds, 1)
		}
		if track.passed(phase) {
			events = append(events, Event{Clip: clip.Name, Mark: mark.Name})
		}
	}
	return events
}

// passed reports whether the last step went over a phase. A step includes its start and not its
// end, so a mark at 0 is sent by the first. The step that ends a clip includes both.
func (t *Track) passed(phase float64) bool {
	from, to := t.Before.Phase, t.Now.Phase
	if t.Motion.Speed < 0 {
		from, to, phase = -from, -to, -phase
	}
	if t.Motion.Once {
		return from <= phase && (phase < to || t.Ended)
	}
	// The mark comes round in every lap. Moving both ends a little keeps one that lies exactly
	// on a step from being counted twice, or never, when wrapping rounds the phase.
	return math.Ceil(to-phase-timeRounding) > math.Ceil(from-phase-timeRounding)
}

// Prune forgets the clips and joints that the model does not have, as after its file
// has changed, and returns an error for each. Until then they have no effect.
func (p *Player) Prune() (lost []error) {
	if p.Model == nil {
		return nil
	}
	index := p.Model.indexed()
	lacksClip := func(name string) bool {
		if index.clips[name] == nil {
			lost = append(lost, fmt.Errorf("the model no longer has the clip %s", text.Quote(name)))
		}
		return index.clips[name] == nil
	}
	lacksNode := func(name string) bool {
		_, known := index.nodes[name]
		if !known {
			lost = append(lost, fmt.Errorf("the model no longer has the joint or node %s", text.Quote(name)))
		}
		return !known
	}
	lacksMotion := func(t Track) bool {
		if t.Motion.Clip != "" {
			return lacksClip(t.Motion.Clip)
		}
		return slices.ContainsFunc(t.Motion.Blend, func(part BlendClip) bool { return lacksClip(part.Clip) })
	}
	p.Layers = slices.DeleteFunc(p.Layers, func(l Layer) bool { return l.Below != "" && lacksNode(l.Below) })
	for i := range p.Layers {
		p.Layers[i].Tracks = slices.DeleteFunc(p.Layers[i].Tracks, lacksMotion)
	}
	p.Marks = slices.DeleteFunc(p.Marks, func(m Mark) bool { return lacksClip(m.Clip) })
	p.Turns = slices.DeleteFunc(p.Turns, func(t Turn) bool { return lacksNode(t.Joint) })
	p.Weights = slices.DeleteFunc(p.Weights, func(w Weight) bool { return lacksNode(w.Node) })
	return lost
}
