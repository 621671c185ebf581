package input

import (
	"fmt"
	"io"
	"slices"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/script"
)

// checkpointSpacing is the fewest ticks from one checkpoint to the next. A
// moving mouse makes a line of each tick, and to check them all would double the file.
const checkpointSpacing = 10

// recorder writes a line whenever the input changes, and at least once a
// second, so that little is lost even if the process is killed.
type recorder struct {
	out  io.Writer
	step script.Step // the line that is not written yet

	player    script.Checkpoint // after the step's last tick
	hasPlayer bool
	unchecked int // ticks since a checkpoint was written
}

// add records the input of a tick that is beginning.
func (r *recorder) add(in *c.InputData) (err error) {
	if r.out == nil {
		return nil
	}
	if in.Look != r.step.Look || !slices.Equal(in.Holds, r.step.Held) || r.step.Ticks == engine.TickRate {
		err = r.writeStep(r.unchecked >= checkpointSpacing)
		r.step = script.Step{Held: append(r.step.Held[:0], in.Holds...), Look: in.Look}
	}
	r.step.Ticks++
	r.unchecked++
	r.hasPlayer = false // a tick that fails half way has no checkpoint
	return err
}

// notePlayer records where the tick has left the player.
func (r *recorder) notePlayer(w ecs.World) {
	if r.out != nil {
		r.player, r.hasPlayer = playerCheckpoint(w)
	}
}

func (r *recorder) close() error { return r.writeStep(true) }

func (r *recorder) writeStep(withCheckpoint bool) error {
	if r.out == nil || r.step.Ticks == 0 {
		return nil
	}
	if withCheckpoint && r.hasPlayer {
		r.step.End = &r.player
		r.unchecked = 0
	}
	if _, err := io.WriteString(r.out, r.step.String()+"\n"); err != nil {
		r.out = nil
		return fmt.Errorf("the recording stops here: %w", err)
	}
	return nil
}
