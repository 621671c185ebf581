package anim

// Mixer works out the poses of players. It holds only the storage for that, so one serves any number of them in turn.
type Mixer struct {
	result, layer, track, second Pose
	mask                         Mask
}

// Pose returns a player's pose a share of the way through its last step, where 1 is now.
// The result is good until the next call.
func (x *Mixer) Pose(p *Player, alpha float64) *Pose {
	model := p.Model
	layers := p.Layers
	if len(layers) > 0 && layers[0].Below == "" {
		x.mixLayer(model, &layers[0], alpha, &model.indexed().rest, &x.result)
		layers = layers[1:]
	} else {
		model.Rest(&x.result)
	}
	for i := range layers {
		top, known := model.indexed().nodes[layers[i].Below]
		if !known {
			continue
		}
		x.mixLayer(model, &layers[i], alpha, &x.result, &x.layer)
		x.mask = model.Below(top, x.mask)
		model.Blend(&x.result, &x.layer, 1, x.mask)
	}
	p.applyOverrides(&x.result, alpha)
	return &x.result
}

// mixLayer fades each of a layer's tracks in over those before it, and the first over the pose beneath.
func (x *Mixer) mixLayer(model *Model, layer *Layer, alpha float64, beneath, out *Pose) {
	if len(layer.Tracks) == 0 || min(layer.Tracks[0].Before.Weight, layer.Tracks[0].Now.Weight) < 1 {
		out.Set(beneath)
	}
	for i := range layer.Tracks {
		track := &layer.Tracks[i]
		weight := lerp(track.Before.Weight, track.Now.Weight, alpha)
		if weight >= 1 {
			x.sampleTrack(model, track, alpha, beneath, out)
		} else if weight > 0 {
			x.sampleTrack(model, track, alpha, beneath, &x.track)
			model.Blend(out, &x.track, weight, nil)
		}
	}
}

func (x *Mixer) sampleTrack(model *Model, track *Track, alpha float64, beneath, out *Pose) {
	mix := model.mixOf(&track.Motion, lerp(track.Before.Parameter, track.Now.Parameter, alpha))
	if mix.first == nil {
		out.Set(beneath)
		return
	}
	phase := confine(lerp(track.Before.Phase, track.Now.Phase, alpha), track.Motion.Once)
	model.Sample(mix.first, float64(phase*mix.first.Seconds), out)
	if mix.second != nil {
		model.Sample(mix.second, float64(phase*mix.second.Seconds), &x.second)
		model.Blend(out, &x.second, mix.share, nil)
	}
}

// clipMix is the clips that a motion plays at one value of its parameter: none, one, or two and the second's share.
type clipMix struct {
	first, second *Clip
	share         float64
}

func (m *Model) mixOf(motion *Motion, parameter float64) clipMix {
	if motion.isEmpty() {
		return clipMix{}
	}
	clips := m.indexed().clips
	parts := motion.Blend
	if len(parts) == 0 {
		return clipMix{first: clips[motion.Clip]}
	}
	for len(parts) > 1 && parts[1].Value <= parameter {
		parts = parts[1:]
	}
	mix := clipMix{first: clips[parts[0].Clip]}
	if mix.first != nil && len(parts) > 1 && parameter > parts[0].Value {
		mix.second = clips[parts[1].Clip]
		mix.share = (parameter - parts[0].Value) / (parts[1].Value - parts[0].Value)
	}
	return mix
}

// seconds returns how long the mix takes to play once.
func (c clipMix) seconds() float64 {
	switch {
	case c.first == nil:
		return 0
	case c.second == nil:
		return c.first.Seconds
	}
	return lerp(c.first.Seconds, c.second.Seconds, c.share)
}

// main returns the clip with the most weight, or nil.
func (c clipMix) main() *Clip {
	if c.second != nil && c.share > 0.5 {
		return c.second
	}
	return c.first
}
