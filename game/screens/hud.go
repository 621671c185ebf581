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

// hud draws what is shown over the game: a crosshair, the keys, a message, and a warning of the warden.
type hud struct {
	message         string
	messageSeconds  float64 // how much longer the message stays
	blackoutSeconds float64 // how much longer the picture is darkened; it fades in over the last second
}

const (
	// A message stays for minMessageSeconds, plus the time that it takes to read.
	minMessageSeconds = 3
	lettersPerSecond  = 18

	caughtBlackoutSeconds = 1.3
)

var (
	black        = canvas.Color{0, 0, 0, 1}
	textColor    = canvas.Color{0.96, 0.93, 0.86, 1}
	panelColor   = canvas.Color{0.03, 0.04, 0.06, 0.65}
	warningColor = canvas.Color{0.9, 0.1, 0.05, 0.6}
)

// showMessage starts to show a message. An action's name in braces is replaced by the key that is bound to it.
func (h *hud) showMessage(w ecs.World, message string) {
	for _, binding := range c.Controls.Get(w).Bindings {
		if len(binding.Keys) > 0 {
			key := strings.ToUpper(strings.TrimPrefix(binding.Keys[0], "left-"))
			message = strings.ReplaceAll(message, "{"+string(binding.Action)+"}", key)
		}
	}
	h.message = message
	h.messageSeconds = minMessageSeconds + float64(len(message))/lettersPerSecond
}

func (h *hud) draw(app *engine.App) error {
	if c.Menu.Get(app.World).Open() {
		return nil
	}
	elapsed := app.Clock.Elapsed.Seconds()
	h.messageSeconds -= elapsed
	h.blackoutSeconds -= elapsed

	screen := c.HUD.Get(app.World)
	screen.Rect(0, 0, screen.Width(), canvas.Height, black.Faded(h.blackoutSeconds))
	drawCrosshair(screen)
	if rules.Hunting(app.World) {
		drawWarning(screen)
	}
	drawKeys(screen, rules.Of(app.World).Keys)
	if h.messageSeconds > 0 {
		h.drawMessage(screen)
	}
	return nil
}

func drawCrosshair(screen *canvas.Canvas) {
	const size = 4
	screen.Rect(screen.Width()/2-size/2, canvas.Height/2-size/2, size, size, textColor.Faded(0.6))
}

// drawWarning draws a red bar down each side of the screen.
func drawWarning(screen *canvas.Canvas) {
	const width = 14
	screen.Rect(0, 0, width, canvas.Height, warningColor)
	screen.Rect(screen.Width()-width, 0, width, canvas.Height, warningColor)
}

func (h *hud) drawMessage(screen *canvas.Canvas) {
	const (
		textSize    = 26
		padding     = 22
		height      = 52
		y           = canvas.Height - 80
		fadeSeconds = 0.5
	)
	x := screen.Width() / 2
	width := screen.Measure(h.message, textSize) + 2*padding
	opacity := h.messageSeconds / fadeSeconds
	screen.Rect(x-width/2, y-height/2, width, height, panelColor.Faded(opacity))
	screen.Text(x, y, canvas.Style{Size: textSize, Color: textColor.Faded(opacity), Align: 0.5}, h.message)
}

// drawKeys draws a row of keys: those that were found in their colours, and the others faintly.
func drawKeys(screen *canvas.Canvas, found []string) {
	const left, top, spacing = 50, 44, 44
	for i := range rules.KeysNeeded {
		color := textColor.Faded(0.25)
		if i < len(found) {
			rgb := assets.KeyColors[found[i]]
			color = canvas.Color{rgb[0], rgb[1], rgb[2], 1}
		}
		drawKey(screen, left+spacing*float64(i), top, color)
	}
}

// drawKey draws a key that hangs down from a ring, whose centre is at x, y.
func drawKey(screen *canvas.Canvas, x, y float64, color canvas.Color) {
	const sides, radius = 12, 11
	for i := 0.0; i < sides; i++ {
		sin0, cos0 := math.Sincos(2 * math.Pi * i / sides)
		sin1, cos1 := math.Sincos(2 * math.Pi * (i + 1) / sides)
		screen.Line(x+radius*cos0, y+radius*sin0, x+radius*cos1, y+radius*sin1, 5, color)
	}
	screen.Rect(x-2.5, y+radius+2, 5, 34, color) // the shaft
	screen.Rect(x+2.5, y+32, 8, 5, color)        // and its two teeth
	screen.Rect(x+2.5, y+42, 11, 5, color)
}
