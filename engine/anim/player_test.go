package anim_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/geom"
)

const (
	step = 1.0 / 60

	hips, chest, hand, leg = 0, 1, 2, 3
)

// slidingClip moves every node along X, from one number to another.
func slidingClip(name string, seconds, from, to float32) *anim.Clip {
	clip := &anim.Clip{Name: name, Seconds: float64(seconds)}
	for node := range leg + 1 {
		channel := anim.Channel{Node: node, Times: []float32{0, seconds}, Values: []float32{from, 0, 0, to, 0, 0}}
		clip.Channels = append(clip.Channels, channel)
	}
	return clip
}

func newPlayer() *anim.Player {
	node := func(name string, parent int) anim.Node {
		return anim.Node{Name: name, Parent: parent, Rotation: [4]float64{3: 1}, Scale: geom.Vec{X: 1, Y: 1, Z: 1}}
	}
	model := &anim.Model{
		Nodes: []anim.Node{node("hips", anim.NoParent), node("chest", hips), node("hand", chest), node("leg", hips)},
		Clips: []*anim.Clip{
			slidingClip("walk", 1, 0, 1), slidingClip("run", 0.5, 10, 11), slidingClip("jump", 26.0/60, 0, 1),
			slidingClip("low", 1, 2, 2), slidingClip("middle", 1, 4, 4), slidingClip("high", 1, 8, 8),
		},
	}
	model.Nodes[hand].Weights = []float32{0.25}
	return &anim.Player{Model: model}
}

// advance returns the steps, counted from 1, in which events were sent.
func advance(p *anim.Player, steps int) (eventSteps []int) {
	for i := range steps {
		for range p.Advance(step, nil) {
			eventSteps = append(eventSteps, i+1)
		}
	}
	return eventSteps
}

func placeOf(p *anim.Player, node int, alpha float64) float64 {
	return new(anim.Mixer).Pose(p, alpha).Nodes[node].Translation.X
}

func TestMotionsPlayAsTheySay(t *testing.T) {
	gaits := []anim.BlendClip{{Clip: "walk", Value: 1}, {Clip: "run", Value: 3}}
	for name, test := range map[string]struct {
		motion      anim.Motion
		steps       int
		alpha, want float64
	}{
		"a loop wraps":             {anim.Motion{Clip: "walk"}, 75, 1, 0.25},
		"once holds the end":       {anim.Motion{Clip: "walk", Once: true}, 75, 0.5, 1},
		"speed":                    {anim.Motion{Clip: "WALK", Speed: 2}, 15, 1, 0.5},
		"backwards":                {anim.Motion{Clip: "walk", Speed: -1}, 15, 1, 0.75},
		"backwards once":           {anim.Motion{Clip: "walk", Speed: -1, Once: true}, 15, 1, 0.75},
		"skip":                     {anim.Motion{Clip: "run", Skip: 0.125}, 0, 1, 10.25},
		"between steps":            {anim.Motion{Clip: "walk"}, 30, 0.5, 29.5 / 60},
		"between steps, at a wrap": {anim.Motion{Clip: "walk", Speed: 7}, 9, 0.25, 57.75 / 60},
		"fading in from rest":      {anim.Motion{Clip: "high", Fade: 1}, 15, 1, 2},
		"below a blend's range":    {anim.Motion{Blend: gaits}, 15, 1, 0.25},
		"above a blend's range":    {anim.Motion{Blend: gaits, Parameter: 9}, 15, 1, 10.5},
		"a blend keeps in step":    {anim.Motion{Blend: gaits, Parameter: 1.5}, 21, 1, 2.5 + 0.35/0.875},
	} {
		p := newPlayer()
		must(t, p.Start(test.motion))
		advance(p, test.steps/2)
		must(t, p.Start(test.motion)) // which must not start it again
		advance(p, test.steps-test.steps/2)
		if got := placeOf(p, hips, test.alpha); !near(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestFadesThatInterruptEachOtherNeverJump(t *testing.T) {
	const shortestFade, spread = 0.25, 8
	random := rand.New(rand.NewPCG(5, 5))
	p := newPlayer()
	for i := range 3000 {
		before := placeOf(p, hand, 1)
		below := []string{"", "chest"}[random.IntN(2)]
		fade := shortestFade + random.Float64()
		switch clip := random.IntN(20); {
		case clip < 3:
			must(t, p.Start(anim.Motion{Clip: []string{"low", "middle", "high"}[clip], Fade: fade, Below: below}))
		case clip == 3:
			must(t, p.Stop(below, fade))
		}
		advance(p, 1)
		if got := placeOf(p, hand, 0); !near(got, before) {
			t.Fatalf("step %d starts at %v, want %v, where the last ended", i, got, before)
		}
		if got := placeOf(p, hand, 1); math.Abs(got-before) > 2*spread*step/shortestFade {
			t.Fatalf("step %d jumps from %v to %v", i, before, got)
		}
	}
	must(t, p.Stop("chest", 0.1))
	must(t, p.Start(anim.Motion{Clip: "walk", Fade: 0.1}))
	advance(p, 8)
	if p.Mixes() {
		t.Errorf("got the layers %v after every fade has ended, want one track", p.Layers)
	}
}

func TestALayerCoversOnlyWhatLiesBelowItsJoint(t *testing.T) {
	p := newPlayer()
	must(t, p.Start(anim.Motion{Clip: "high", Below: "Chest", Fade: 1}))
	must(t, p.Play("low"))
	advance(p, 30)
	for node, want := range []float64{hips: 2, chest: 5, hand: 5, leg: 2} {
		if got := placeOf(p, node, 1); !near(got, want) {
			t.Errorf("node %d: got %v, want %v", node, got, want)
		}
	}
}

func TestEventsComeInTheRightSteps(t *testing.T) {
	for name, test := range map[string]struct {
		motion anim.Motion
		mark   float64 // in walk
		want   []int
	}{
		"an end on a step":   {anim.Motion{Clip: "jump", Once: true}, 0, []int{26}},
		"a mark in each lap": {anim.Motion{Clip: "walk"}, 0.5, []int{31, 91, 151}},
		"a mark at 0":        {anim.Motion{Clip: "walk"}, 0, []int{1, 61, 121}},
		"a mark at the end":  {anim.Motion{Clip: "walk", Once: true}, 1, []int{60, 60}},
		"backwards":          {anim.Motion{Clip: "walk", Speed: -1}, 0.25, []int{46, 106, 166}},
		"the lighter clip":   {anim.Motion{Blend: []anim.BlendClip{{"walk", 0}, {"run", 1}}, Parameter: 0.6}, 0.5, nil},
	} {
		p := newPlayer()
		must(t, p.Mark("walk", test.mark, "step"))
		must(t, p.Mark("walk", test.mark, "step"))
		must(t, p.Start(test.motion))
		if got := advance(p, 180); !slices.Equal(got, test.want) {
			t.Errorf("%s: got events in steps %v, want %v", name, got, test.want)
		}
	}
}

func TestAClipStartsAgainIfItHasEndedOrIsToldTo(t *testing.T) {
	for steps, motion := range map[int]anim.Motion{70: {Clip: "walk", Once: true}, 20: {Clip: "walk", Restart: true}} {
		p := newPlayer()
		must(t, p.Start(motion))
		advance(p, steps)
		must(t, p.Start(motion))
		advance(p, 6)
		if clip, seconds := p.Playing(""); clip != "walk" || !near(seconds, 0.1) {
			t.Errorf("%+v: got %q at %v seconds, want walk at 0.1", motion, clip, seconds)
		}
	}
}

func TestAPausedPlayerStaysWhereItIs(t *testing.T) {
	p := newPlayer()
	must(t, p.Play("walk"))
	advance(p, 15)
	p.Paused = true
	advance(p, 15)
	if got := placeOf(p, hips, 0.5); !near(got, 0.25) {
		t.Errorf("got %v, want 0.25", got)
	}
}

func TestASetWeightLastsUntilItIsCleared(t *testing.T) {
	p := newPlayer()
	var mixer anim.Mixer
	must(t, p.SetWeight("hand", 0, 0.5))
	advance(p, 1)
	must(t, p.SetWeight("hand", 0, 7))
	if got := mixer.Pose(p, 0.5).Weights[0]; got != 0.75 {
		t.Errorf("got %v halfway, want 0.75", got)
	}
	must(t, p.ClearWeight("hand", 0))
	if got := mixer.Pose(p, 1).Weights[0]; got != 0.25 {
		t.Errorf("got %v when cleared, want 0.25", got)
	}
}

func TestMistakesAreExplainedAndChangeNothing(t *testing.T) {
	p := newPlayer()
	for want, err := range map[string]error{
		`no clip "wlak"; did you mean walk?`: p.Play("wlak"),
		"did you mean chest?":                p.Start(anim.Motion{Clip: "walk", Below: "chst"}),
		"did you mean hand?":                 p.Turn("hnd", 1, 0, 0),
		"did you mean jump?":                 p.Start(anim.Motion{Blend: []anim.BlendClip{{"jmp", 0}}}),
		"must rise":                          p.Start(anim.Motion{Blend: []anim.BlendClip{{"walk", 1}, {"run", 1}}}),
		"NaN":                                p.Start(anim.Motion{Clip: "walk", Speed: math.NaN()}),
		"has no time 2":                      p.Mark("walk", 2, "step"),
		"no target 1":                        p.SetWeight("hand", 1, 1),
		"no model":                           new(anim.Player).Play("walk"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
	if !reflect.DeepEqual(p, &anim.Player{Model: p.Model}) {
		t.Errorf("got %+v, want nothing playing", p)
	}
}
