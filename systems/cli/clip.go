package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/internal/text"
)

// clipFlags are taken by the commands that can pose models.
type clipFlags struct {
	Clip string   `placeholder:"NAME" help:"Pose every model that has this clip."`
	Time *float64 `placeholder:"SECONDS" help:"The time in that clip, which is not looped (default 0)."`
}

func (f *clipFlags) check() error {
	switch {
	case f.Time == nil:
		return nil
	case f.Clip == "":
		return usageError{errors.New("--time needs --clip")}
	case !geom.Finite(*f.Time):
		return usageError{fmt.Errorf("--time must be a number of seconds, not %g", *f.Time)}
	}
	return nil
}

func (f *clipFlags) seconds() float64 {
	if f.Time == nil {
		return 0
	}
	return *f.Time
}

// checkAmong returns an error if the flags name a clip that is not among some.
func (f *clipFlags) checkAmong(clips []*anim.Clip) error {
	var names []string
	for _, clip := range clips {
		names = append(names, clip.Name)
	}
	if f.Clip == "" || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, f.Clip) }) {
		return nil
	}
	return fmt.Errorf("no model has the clip %s%s", text.Quote(f.Clip), text.Suggest(f.Clip, names))
}

// pose holds every model that has the clip at the time, whatever it was playing.
func (f *clipFlags) pose(w ecs.World) error {
	if f.Clip == "" {
		return nil
	}
	var clips []*anim.Clip
	for e := range c.Animator.Iter(w) {
		model := c.Animator.Get(e).Model
		if model == nil {
			continue
		}
		clips = append(clips, model.Clips...)
		held := c.AnimatorData{Model: model, Paused: true}
		if held.Start(c.Motion{Clip: f.Clip, Once: true, Skip: f.seconds()}) == nil {
			c.Animator.SetValue(e, held)
		}
	}
	return f.checkAmong(clips)
}
