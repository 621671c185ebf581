//go:build cgo

package gpu

import (
	"image"
	"testing"

	"github.com/warren/warren/internal/window"
)

func TestATextureLargerThanTheDriverTakesIsScaledDown(t *testing.T) {
	context, err := window.OpenHeadless()
	if err != nil {
		t.Fatal(err)
	}
	defer context.Close()
	d, err := Open(context.ProcAddress)
	if err != nil {
		t.Fatal(err)
	}
	texture := d.NewTexture(image.NewNRGBA(image.Rect(0, 0, 2*d.MaxTexture, 2)), false)
	_, tooLarge := d.NewTarget(image.Pt(d.MaxTexture+1, 1), 0)
	if d.Err() != nil || texture.size.X != d.MaxTexture || tooLarge == nil {
		t.Errorf("the texture is %v, and the target gave %v", texture.size, tooLarge)
	}
}
