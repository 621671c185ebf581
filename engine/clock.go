package engine

import "time"

// The simulation ticks at a fixed rate, whatever the frame rate.
const (
	TickRate    = 60
	TickSeconds = 1.0 / TickRate
	TickLength  = time.Second / TickRate
)

// Clock is an App's sense of time.
type Clock struct {
	Tick    int           // ticks begun so far, so 1 during the first
	Frame   int           // frames begun so far
	Elapsed time.Duration // since the frame before
	// Alpha is where between the last two ticks the frame is drawn, from 0 to 1.
	Alpha float64
	// Paused stops the ticks. Frames go on.
	Paused bool
	// Loading stops the ticks too, while the next level is read. So a level
	// begins at the same tick however long that takes, and a recording replays.
	Loading bool

	ahead time.Duration // how far the last tick lies after this frame
	due   time.Duration // the part of Elapsed that startTick has not counted yet
}

// Seconds returns the simulated time that the frame shows.
func (c *Clock) Seconds() float64 { return (float64(c.Tick-1) + c.Alpha) * TickSeconds }

func (c *Clock) startFrame(elapsed time.Duration) {
	c.Frame++
	c.Elapsed, c.due = elapsed, elapsed
}

// startTick reports whether another tick is due. Ticks run just ahead of the
// frame, so a frame that falls on a tick shows that very tick.
func (c *Clock) startTick() bool {
	const rounding = 100 * time.Microsecond // a second is not a whole number of TickLengths
	running := !c.Paused && !c.Loading
	if running {
		c.ahead -= c.due
	}
	c.due = 0
	if c.ahead < -rounding && running {
		c.ahead += TickLength
		c.Tick++
		return true
	}
	c.ahead = max(c.ahead, 0)
	c.Alpha = 1 - float64(c.ahead)/float64(TickLength)
	return false
}
