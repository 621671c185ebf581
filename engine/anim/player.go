package anim

import (
	"errors"
	"slices"

	"github.com/warren/warren/engine/geom"
)

// Player is what one copy of a model is playing, and how far it has got. It is plain data that can be saved.
// It refers to clips and joints by name, so that it outlives a change to the model's file.
// Apart from Paused, read its fields and leave it to the methods to change them.
type Player struct {
	Model *Model `json:"-"`
	// Paused holds every clip and fade where it is.
	Paused bool
	// Applied is cleared by each method that moves nodes. It is for whoever keeps copies of their places to set.
	// SetWeight and ClearWeight move none, and leave it as it is.
	Applied bool

	// Layers has the whole body's first, if there is one, and then the others in the order that they were started.
	Layers  []Layer
	Turns   []Turn // parents first
	Marks   []Mark
	Weights []Weight
}

// Motion says what to play and how. Only Clip or Blend is needed.
type Motion struct {
	Clip string `json:",omitempty"`
	// Blend, in place of Clip, mixes the two clips between whose values Parameter lies. They are kept
	// in step: each is at the same share of its length. The values must rise from each clip to the next.
	Blend     []BlendClip `json:",omitempty"`
	Parameter float64     `json:",omitempty"`

	// Once stops at the end and holds the last pose. Otherwise it loops.
	Once bool `json:",omitempty"`
	// Speed multiplies time; 0 means 1. Below 0 it plays backwards.
	Speed float64 `json:",omitempty"`
	// Skip is how many of the clip's seconds to leave out when it starts.
	Skip float64 `json:",omitempty"`
	// Fade is how many seconds it takes to replace what was playing.
	Fade float64 `json:",omitempty"`
	// Below names a joint. The motion then covers that joint and those below it, on top of the whole body's.
	Below string `json:"-"`
	// Restart starts it again even if it is playing already.
	Restart bool `json:"-"`
}

// BlendClip is a clip of a Motion's Blend, and the value of the parameter at which it plays alone.
type BlendClip struct {
	Clip  string
	Value float64
}

// Layer is what plays on the whole body, or on the part below a joint.
type Layer struct {
	Below string `json:",omitempty"`
	// Tracks ends with the latest. Each fades in over all before it, so a fade can interrupt another without a jump.
	Tracks []Track
}

// Track is a motion that is playing. One with no clip stands for whatever lies beneath its layer.
type Track struct {
	Motion Motion
	// Now is its progress, and Before is that of one step earlier.
	Now, Before Progress
	Ended       bool `json:",omitempty"`
}

// Progress is how far a track has got.
type Progress struct {
	// Phase is the share of the clip that has played. In a loop, Before's may lie outside 0 to 1,
	// so that the way from it to Now's crosses the clip's end.
	Phase float64
	// Weight goes from 0 to 1 as the track fades in.
	Weight    float64
	Parameter float64 `json:",omitempty"`
}

var errNoModel = errors.New("there is no model to animate")

// Play loops a clip on the whole body. It is Start with no options.
func (p *Player) Play(clip string) error { return p.Start(Motion{Clip: clip}) }

// Start plays a motion. If that is playing already it goes on, with the new Speed
// and Parameter, so Start can be called in every tick. After an error nothing has changed.
func (p *Player) Start(motion Motion) error {
	if err := p.check(&motion); err != nil {
		return err
	}
	below, err := p.layerName(motion.Below)
	if err != nil {
		return err
	}
	if motion.Speed == 0 {
		motion.Speed = 1
	}
	layer := p.layer(below)
	if track := layer.latest(); track != nil && !motion.Restart && p.continues(track, &motion) {
		track.Motion.Speed = motion.Speed
		if track.Now.Parameter != motion.Parameter {
			track.Now.Parameter = motion.Parameter
			p.Applied = false
		}
		return nil
	}
	layer.push(p.newTrack(&motion))
	p.Applied = false
	return nil
}

// Stop fades out what is playing below a joint, to leave the whole body's motion.
// With no joint it fades out that motion, to leave the model at rest.
func (p *Player) Stop(below string, fade float64) error {
	below, err := p.layerName(below)
	if err != nil {
		return err
	}
	if !geom.Finite(fade) {
		return errNotFinite
	}
	layer := p.findLayer(below)
	if layer == nil || layer.latest() == nil || layer.latest().Motion.isEmpty() {
		return nil
	}
	layer.push(Track{Motion: Motion{Fade: fade}})
	p.Applied = false
	return nil
}

// Playing returns the clip that was last started below a joint or, with no joint, on the whole body, and how many
// seconds into it the player is. Of a blend it returns the clip with the most weight. If there is none, the name is empty.
func (p *Player) Playing(below string) (clip string, seconds float64) {
	below, err := p.layerName(below)
	layer := p.findLayer(below)
	if err != nil || layer == nil || layer.latest() == nil {
		return "", 0
	}
	track := layer.latest()
	main := p.Model.mixOf(&track.Motion, track.Now.Parameter).main()
	if main == nil {
		return "", 0
	}
	return main.Name, float64(track.Now.Phase * main.Seconds)
}

// Mixes reports whether the pose may be one that no single clip has: see Bounds.
func (p *Player) Mixes() bool {
	if len(p.Turns) > 0 || len(p.Layers) > 1 {
		return true
	}
	if len(p.Layers) == 0 || len(p.Layers[0].Tracks) == 0 {
		return false
	}
	layer := &p.Layers[0]
	first := &layer.Tracks[0]
	return layer.Below != "" || len(layer.Tracks) > 1 || first.Before.Weight < 1 || len(first.Motion.Blend) > 0
}

var errNotFinite = errors.New("a number is NaN or infinite")

func (p *Player) check(motion *Motion) error {
	if p.Model == nil {
		return errNoModel
	}
	if !geom.Finite(motion.Parameter + motion.Speed + motion.Skip + motion.Fade) {
		return errNotFinite
	}
	if len(motion.Blend) == 0 {
		_, err := p.Model.FindClip(motion.Clip)
		return err
	}
	if motion.Clip != "" {
		return errors.New("a motion has a Clip or a Blend, and not both")
	}
	for i, part := range motion.Blend {
		if _, err := p.Model.FindClip(part.Clip); err != nil {
			return err
		}
		if !geom.Finite(part.Value) {
			return errNotFinite
		}
		if i > 0 && part.Value <= motion.Blend[i-1].Value {
			return errors.New("the values of a Blend must rise from each clip to the next")
		}
	}
	return nil
}

// layerName returns a joint's name as the model spells it, or nothing for the whole body.
func (p *Player) layerName(below string) (string, error) {
	if below == "" {
		return "", nil
	}
	node, err := p.findNode(below)
	if err != nil {
		return "", err
	}
	return p.Model.Nodes[node].Name, nil
}

func (p *Player) findNode(name string) (int, error) {
	if p.Model == nil {
		return 0, errNoModel
	}
	return p.Model.FindNode(name)
}

// clipName returns the name of a clip that exists, as the model spells it.
func (p *Player) clipName(name string) string {
	clip, _ := p.Model.FindClip(name)
	return clip.Name
}

func (p *Player) findLayer(below string) *Layer {
	for i := range p.Layers {
		if p.Layers[i].Below == below {
			return &p.Layers[i]
		}
	}
	return nil
}

// layer returns a layer, which it adds if need be.
func (p *Player) layer(below string) *Layer {
	if layer := p.findLayer(below); layer != nil {
		return layer
	}
	at := len(p.Layers)
	if below == "" {
		at = 0
	}
	p.Layers = slices.Insert(p.Layers, at, Layer{Below: below})
	return &p.Layers[at]
}

// continues reports whether a motion is the one that a track is still playing.
func (p *Player) continues(track *Track, motion *Motion) bool {
	playing := &track.Motion
	if track.Ended || playing.Once != motion.Once || len(playing.Blend) != len(motion.Blend) {
		return false
	}
	if len(motion.Blend) == 0 {
		return !playing.isEmpty() && playing.Clip == p.clipName(motion.Clip)
	}
	for i, part := range motion.Blend {
		if playing.Blend[i] != (BlendClip{p.clipName(part.Clip), part.Value}) {
			return false
		}
	}
	return true
}

// newTrack returns the track of a motion that has passed check. It shares no memory with the motion.
func (p *Player) newTrack(motion *Motion) Track {
	own := Motion{Once: motion.Once, Speed: motion.Speed, Fade: motion.Fade}
	if len(motion.Blend) == 0 {
		own.Clip = p.clipName(motion.Clip)
	}
	for _, part := range motion.Blend {
		own.Blend = append(own.Blend, BlendClip{p.clipName(part.Clip), part.Value})
	}
	phase := 0.0
	if seconds := p.Model.mixOf(&own, motion.Parameter).seconds(); seconds > 0 {
		phase = motion.Skip / seconds
	}
	if own.Speed < 0 {
		phase = 1 - phase
	}
	progress := Progress{Phase: confine(phase, own.Once), Parameter: motion.Parameter}
	return Track{Motion: own, Now: progress, Before: progress}
}

func (m *Motion) isEmpty() bool { return m.Clip == "" && len(m.Blend) == 0 }

func (l *Layer) latest() *Track {
	if l == nil || len(l.Tracks) == 0 {
		return nil
	}
	return &l.Tracks[len(l.Tracks)-1]
}

// push starts a track, whose weight is 0.
func (l *Layer) push(track Track) {
	if track.Motion.Fade <= 0 {
		track.Now.Weight = 1
		track.Before.Weight = 1
		l.Tracks = l.Tracks[:0]
	}
	// A track that has had no time to fade in does not show. Without this, they would pile up while the player is paused.
	if latest := l.latest(); latest != nil && latest.Now.Weight == 0 {
		l.Tracks = l.Tracks[:len(l.Tracks)-1]
	}
	l.Tracks = append(l.Tracks, track)
}
