//go:build cgo

package gpu

import (
	"image"
	"image/color"
	"runtime"
	"testing"

	"github.com/warren/warren/internal/window"
)

func openDevice(t *testing.T) *Device {
	t.Helper()
	runtime.LockOSThread()
	context, err := window.OpenHeadless()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(context.Close)
	d, err := Open(context.ProcAddress)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestATextureLargerThanTheDriverTakesIsScaledDown(t *testing.T) {
	d := openDevice(t)
	texture := d.NewTexture(TextureDesc{})
	texture.SetPicture(image.NewNRGBA(image.Rect(0, 0, 2*d.MaxTexture, 2)))
	_, tooLarge := d.NewTarget(TargetDesc{Size: image.Pt(d.MaxTexture+1, 1)})
	if d.Err() != nil || texture.desc.Size.X != d.MaxTexture || tooLarge == nil {
		t.Errorf("the texture is %v, and the target gave %v", texture.desc.Size, tooLarge)
	}
}

func TestATargetDrawsIntoItsTexture(t *testing.T) {
	d := openDevice(t)
	size := image.Pt(2, 1)
	target, err := d.NewTarget(TargetDesc{Size: size, Texture: d.NewTexture(TextureDesc{Size: size})})
	if err != nil {
		t.Fatal(err)
	}
	red, blue := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 0, 255, 255}
	target.Bind()
	d.Clear([3]float32{1, 0, 0}, image.Rectangle{})
	Write(target.Texture, image.Rect(1, 0, 2, 1), []color.RGBA{blue})
	if got := target.Read(); got.RGBAAt(0, 0) != red || got.RGBAAt(1, 0) != blue {
		t.Errorf("got %v, want red and then blue", got.Pix)
	}
}
