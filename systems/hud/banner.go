package hud

import (
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"time"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/text"
)

// banner shows the latest components.Problems across the top of the screen.
//
// It fades once there has been time to read it. While Controls.Debug is set,
// errors stay until they are mended, to remind whoever is editing a level that the world is out of date.
type banner struct {
	problems  text.Problems
	isError   bool
	remaining time.Duration

	lines []string // wrapped for a screen of this size
	size  image.Point
}

const (
	bannerTextSize   = 22
	bannerLineHeight = 28
	bannerMargin     = 16

	maxProblemsShown = 4
	maxLinesShown    = 8 // which is a third of the screen

	timeToNotice    = 5 * time.Second
	timeToReadALine = 2 * time.Second
	fadeTime        = time.Second / 2
)

var (
	errorColor   = canvas.Color{0.45, 0.05, 0.05, 0.9}
	warningColor = canvas.Color{0.3, 0.2, 0.02, 0.9}
)

func (b *banner) show(w ecs.World, problems text.Problems) {
	if len(problems) > 0 && c.Display.Get(w).Windowed {
		fmt.Fprintln(os.Stderr, problems)
	}
	*b = banner{problems: slices.Clone(problems), isError: problems.Err() != nil}
	if b.isError { // warnings would only bury the errors
		b.problems = slices.DeleteFunc(b.problems, func(p text.Problem) bool { return p.Severity != text.Error })
	}
}

func (b *banner) draw(app *engine.App, hud *canvas.Canvas) {
	display := c.Display.Get(app.World)
	if len(b.problems) == 0 || display.Size.X == 0 || display.Size.Y == 0 {
		return
	}
	if !b.isError && !display.Windowed { // warnings would only spoil a test's picture of a game's HUD
		return
	}
	if b.size != display.Size {
		b.size = display.Size
		b.wrap(hud)
	}
	stays := b.isError && c.Controls.Get(app.World).Debug
	if !stays && c.Devices.Get(app.World).Focused { // a message that came while the player was in an editor waits
		b.remaining -= app.Clock.Elapsed
	}
	if b.remaining <= 0 {
		*b = banner{}
		return
	}

	opacity := min(1, b.remaining.Seconds()/fadeTime.Seconds())
	background := warningColor
	if b.isError {
		background = errorColor
	}
	hud.Rect(0, 0, hud.Width(), float64(len(b.lines))*bannerLineHeight+2*bannerMargin, background.Faded(opacity))
	style := canvas.Style{Size: bannerTextSize, Color: textColor.Faded(opacity)}
	for i, line := range b.lines {
		hud.Text(bannerMargin, bannerMargin+(float64(i)+0.5)*bannerLineHeight, style, line)
	}
}

// wrap breaks the problems into lines that fit the screen, and allows time to read them.
func (b *banner) wrap(hud *canvas.Canvas) {
	b.lines = nil
	maxWidth := hud.Width() - 2*bannerMargin
	shown := 0
	for shown < min(len(b.problems), maxProblemsShown) && len(b.lines) < maxLinesShown {
		message := strings.TrimPrefix(b.problems[shown].String(), ": ") // as it begins if it is about no file
		for _, line := range hud.Wrap(message, bannerTextSize, maxWidth) {
			b.lines = append(b.lines, breakToFit(hud, line, maxWidth)...)
		}
		shown++
	}
	if len(b.lines) > maxLinesShown {
		b.lines = append(b.lines[:maxLinesShown-1], "...")
	}
	if hidden := len(b.problems) - shown; hidden > 0 {
		b.lines = append(b.lines, fmt.Sprintf("and %d more", hidden))
	}
	b.remaining = timeToNotice + time.Duration(len(b.lines))*timeToReadALine
}

// breakToFit breaks a line that has no space to break at, such as a long path.
func breakToFit(hud *canvas.Canvas, line string, maxWidth float64) (pieces []string) {
	start, width := 0, 0.0
	for at, character := range line {
		advance := hud.Measure(string(character), bannerTextSize)
		if width+advance > maxWidth && at > start {
			pieces = append(pieces, line[start:at])
			start, width = at, 0
		}
		width += advance
	}
	return append(pieces, line[start:])
}
