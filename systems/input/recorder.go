package input

import (
	"fmt"
	"io"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/script"
)

// recorder writes a line whenever the input changes, and at least once a
// second, so that little is lost even if the process is killed.
type recorder struct {
	out  io.Writer
	step script.Step
}

func (r *recorder) add(in *c.InputData) (err error) {
	if r.out == nil {
		return nil
	}
	if in.Look != r.step.Look || !slices.Equal(in.Holds, r.step.Held) || r.step.Ticks == engine.TickRate {
		err = r.flush()
		r.step.Held, r.step.Look = append(r.step.Held[:0], in.Holds...), in.Look
	}
	r.step.Ticks++
	return err
}

func (r *recorder) flush() error {
	if r.out == nil || r.step.Ticks == 0 {
		return nil
	}
	_, err := io.WriteString(r.out, r.step.String()+"\n")
	if r.step.Ticks = 0; err != nil {
		r.out = nil
		return fmt.Errorf("the recording stops here: %w", err)
	}
	return nil
}
