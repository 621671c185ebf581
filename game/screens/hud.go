package screens

import (
	"math"
	"strings"

	"github.com/warren/warren/assets"
	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/game/rules"
)

type hud struct {
	words      string
	left, dark float64 // seconds for which the words stay, and the picture is black
}

var paper = canvas.Color{0.96, 0.93, 0.86, 1}

// say shows a line, with the keys that the player has chosen.
func (h *hud) say(w ecs.World, words string) {
	for _, b := range c.Controls.Get(w).Bindings {
		if len(b.Keys) > 0 {
			words = strings.ReplaceAll(words, "{"+string(b.Action)+"}", strings.ToUpper(strings.TrimPrefix(b.Keys[0], "left-")))
		}
	}
	h.words, h.left = words, 3+float64(len(words))/18
}

func (h *hud) draw(app *engine.App) error {
	if c.Menu.Get(app.World).Open() {
		return nil
	}
	on, passed := c.HUD.Get(app.World), app.Clock.Elapsed.Seconds()
	middle := on.Width() / 2
	h.left, h.dark = h.left-passed, h.dark-passed
	on.Rect(0, 0, on.Width(), canvas.Height, canvas.Color{3: 1}.Faded(h.dark))
	on.Rect(middle-2, canvas.Height/2-2, 4, 4, paper.Faded(0.6))
	if rules.Hunting(app.World) {
		for _, x := range []float64{0, on.Width() - 14} {
			on.Rect(x, 0, 14, canvas.Height, canvas.Color{0.9, 0.1, 0.05, 0.6})
		}
	}
	keys := rules.Of(app.World).Keys
	for i := range rules.KeysNeeded {
		color := paper.Faded(0.25)
		if i < len(keys) {
			rgb := assets.KeyColors[keys[i]]
			color = canvas.Color{rgb[0], rgb[1], rgb[2], 1}
		}
		drawKey(on, 50+44*float64(i), 44, color)
	}
	if h.left > 0 {
		const size, y = 26, canvas.Height - 80
		width := on.Measure(h.words, size) + 44
		on.Rect(middle-width/2, y-26, width, 52, canvas.Color{0.03, 0.04, 0.06, 0.65}.Faded(2*h.left))
		on.Text(middle, y, canvas.Style{Size: size, Color: paper.Faded(2 * h.left), Align: 0.5}, h.words)
	}
	return nil
}

func drawKey(on *canvas.Canvas, x, y float64, color canvas.Color) {
	const sides, radius = 12, 11
	for i := 0.0; i < sides; i++ {
		s0, c0 := math.Sincos(2 * math.Pi * i / sides)
		s1, c1 := math.Sincos(2 * math.Pi * (i + 1) / sides)
		on.Line(x+radius*c0, y+radius*s0, x+radius*c1, y+radius*s1, 5, color)
	}
	on.Rect(x-2.5, y+radius+2, 5, 34, color)
	on.Rect(x+2.5, y+32, 8, 5, color)
	on.Rect(x+2.5, y+42, 11, 5, color)
}
