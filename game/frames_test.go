//go:build cgo

package main

import (
	"slices"
	"testing"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/script"
	"github.com/warren/warren/internal/text"
	"github.com/warren/warren/systems/playtest"
)

// BenchmarkPlaythrough draws every other tick of the whole game, as at 30 frames a second.
func BenchmarkPlaythrough(b *testing.B) {
	for b.Loop() {
		began := time.Now()
		g := playtest.NewDrawn(b, 640, 360, append(plugins(b.TempDir()), world)...)
		c.Graphics.Get(g.World).HUD = true
		g.Shot()
		b.ReportMetric(time.Since(began).Seconds(), "first-frame-s")
		*c.Menu.Get(g.World) = c.MenuData{Items: []c.MenuItem{{Label: "Begin"}}} // as the title is
		for g.Clock.Frame < 60 {
			g.Shot()
		}
		*c.Menu.Get(g.World) = c.MenuData{}
		g.Shot()
		steps, _ := script.Load(text.Disk, playthrough)
		c.Controls.Get(g.World).Script = steps
		var frames []float64
		for g.Clock.Tick < steps.Ticks() {
			began = time.Now()
			if g.Step(2*engine.TickLength) != nil || c.Frame.Get(g.World).Finish() != nil {
				b.Fatal("a frame failed")
			}
			frames = append(frames, time.Since(began).Seconds()*1000)
		}
		slices.Sort(frames)
		b.ReportMetric(frames[len(frames)/2], "median-ms")
		b.ReportMetric(frames[len(frames)*99/100], "p99-ms")
		b.ReportMetric(frames[len(frames)-1], "worst-ms")
	}
}
