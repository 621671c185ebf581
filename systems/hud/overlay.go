package hud

import (
	"fmt"
	"maps"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
)

// overlay shows averages, which it renews twice a second so that they can be read.
type overlay struct {
	shown        bool
	rows         [][2]string
	spent        map[string]time.Duration
	frames       int
	total, worst time.Duration
}

func (o *overlay) draw(app *engine.App, hud *canvas.Canvas) {
	if c.Controls.Get(app.World).Tapped(Overlay) {
		*o = overlay{shown: !o.shown, spent: map[string]time.Duration{}}
		maps.Insert(o.spent, app.Timings)
	}
	if !o.shown {
		return
	}
	o.frames++
	o.total += app.Clock.Elapsed
	o.worst = max(o.worst, app.Clock.Elapsed)
	if o.total >= time.Second/2 || o.rows == nil {
		o.renew(app)
	}
	const (
		size    = 18 // of the text
		leading = 22
		width   = 330
		margin  = 10 // between the panel and the corner of the screen, and between the text and the panel's sides
		padding = 8  // above the first row and below the last
	)
	hud.Rect(margin, margin, width, float64(len(o.rows))*leading+2*padding, panelColor)
	for i, row := range o.rows {
		y := margin + padding + (float64(i)+0.5)*leading
		hud.Text(2*margin, y, canvas.Style{Size: size, Color: textColor}, row[0])
		hud.Text(width, y, canvas.Style{Size: size, Color: accentColor, Align: 1}, row[1])
	}
}

// minListedTime is what a system must take each frame to get a row.
const minListedTime = 5 * time.Microsecond

func (o *overlay) renew(app *engine.App) {
	perFrame := func(d time.Duration, n int) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000/float64(n)) }
	stats := c.Frame.Get(app.World).Stats
	o.rows = [][2]string{
		{"frame", perFrame(o.total, o.frames)}, {"slowest", perFrame(o.worst, 1)},
		{"triangles drawn", fmt.Sprintf("%d of %d", stats.Triangles, stats.SceneTriangles)},
		{"boxes hidden", fmt.Sprintf("%d of %d", stats.Hidden, stats.Tested)},
		{"occluders", fmt.Sprint(stats.Occluders)}, {"views", fmt.Sprint(stats.Views)},
	}
	for name, total := range app.Timings {
		if d := total - o.spent[name]; d >= minListedTime*time.Duration(o.frames) {
			o.rows = append(o.rows, [2]string{"  " + name, perFrame(d, o.frames)})
		}
		o.spent[name] = total
	}
	o.frames = 0
	o.total = 0
	o.worst = 0
}
