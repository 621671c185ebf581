//go:build cgo

package render_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine"
	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/systems/playtest"
)

func TestTheHUDIsSharpAtAnyScale(t *testing.T) {
	for _, size := range []int{180, 720} {
		g := playtest.NewDrawn(t, size, size, engine.Func("sign", func(app *engine.App) error {
			app.Add(engine.System{Name: "sign", Stage: engine.Update, Run: func(app *engine.App) error {
				c.HUD.Get(app.World).Rect(0, 0, 720, 200, canvas.Color{0, 0, 1, 1})
				c.HUD.Get(app.World).Text(360, 360, canvas.Style{Size: 200, Color: canvas.Color{1, 0, 0, 1}, Align: 0.5}, "H")
				return nil
			}})
			return nil
		}))
		wantPixel(t, g.Shot(), 5, 5, black)
		c.Graphics.Get(g.World).HUD = true
		picture, soft, solid := g.Shot(), 0, 0
		wantPixel(t, picture, 5, 5, blue)
		for x := range size {
			if r := picture.RGBAAt(x, size*400/720).R; r == 255 {
				solid++
			} else if r > 0 {
				soft++
			}
		}
		if soft > 4 || solid < size/20 { // the letter's two stems have four edges
			t.Errorf("at %d: %d solid pixels and %d soft", size, solid, soft)
		}
	}
}

func TestASpriteFacesTheCameraAndPlaysItsFrames(t *testing.T) {
	frame := func(c color.Color) image.Image {
		picture := image.NewRGBA(image.Rect(0, 0, 1, 1))
		picture.Set(0, 0, c)
		return picture
	}
	g := playtest.NewDrawn(t, 32, 32)
	e := g.World.Spawn()
	c.Transform.SetValue(e, c.At(mgl64.Vec3{5, 0, 0}))
	c.Sprite.SetValue(e, c.SpriteData{Texture: mesh.NewTexture(frame(red), frame(blue)), Width: 1, Height: 1})
	wantPixel(t, g.ShotFrom(5, 0.5, 2, 0, 0), 20, 16, red)
	g.Play("13")
	wantPixel(t, g.ShotFrom(3, 0.5, 0, -90, 0), 20, 16, blue)
}
