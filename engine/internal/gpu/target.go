//go:build cgo

package gpu

import (
	"fmt"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// Window returns the window's own framebuffer, which has the given size.
func (d *Device) Window(size image.Point) *Target {
	return &Target{Size: size, device: d}
}

// NewTarget makes a target, and leaves its framebuffer bound.
func (d *Device) NewTarget(desc TargetDesc) (*Target, error) {
	desc.Samples = min(desc.Samples, d.MaxSamples)
	t := &Target{TargetDesc: desc, device: d, name: d.generate(gl.GenFramebuffers)}
	if max(desc.Size.X, desc.Size.Y) > d.MaxTexture {
		t.Delete()
		return nil, fmt.Errorf("a picture of %dx%d is over this driver's limit of %d pixels a side",
			desc.Size.X, desc.Size.Y, d.MaxTexture)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.name)
	switch {
	case desc.Texture == nil:
		t.color = t.attach(gl.COLOR_ATTACHMENT0, gl.SRGB8_ALPHA8) // which is plain RGBA8 but under State.Linear
		t.depth = t.attach(gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8)
	case pixelFormats[desc.Texture.desc.Format].channels == gl.DEPTH_COMPONENT:
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, desc.Texture.name, 0)
		gl.DrawBuffer(gl.NONE)
		gl.ReadBuffer(gl.NONE)
	default:
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, desc.Texture.name, 0)
	}
	return t.checked()
}

func (t *Target) attach(point, format uint32) uint32 {
	name := t.device.generate(gl.GenRenderbuffers)
	gl.BindRenderbuffer(gl.RENDERBUFFER, name)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(t.Samples), format, int32(t.Size.X), int32(t.Size.Y))
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, name)
	return name
}

func (t *Target) checked() (*Target, error) {
	err := t.device.Err()
	if status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER); err == nil && status != gl.FRAMEBUFFER_COMPLETE {
		err = fmt.Errorf("framebuffer status %#x", status)
	}
	if err != nil {
		t.Delete()
		return nil, fmt.Errorf("cannot draw a picture of %dx%d: %w", t.Size.X, t.Size.Y, err)
	}
	return t, nil
}

// Bind directs drawing to the whole of the target.
func (t *Target) Bind() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.name)
	t.device.Viewport(image.Rectangle{Max: t.Size})
}

// CopyTo copies the colours to a target of the same size, merging samples, and binds that one.
func (t *Target) CopyTo(other *Target) {
	t.device.Apply(State{})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.name)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, other.name)
	w, h := int32(t.Size.X), int32(t.Size.Y)
	gl.BlitFramebuffer(0, 0, w, h, 0, 0, w, h, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	other.Bind()
}

// CopyDepth copies the depths in a rectangle to a place in a target of the same format, and binds this one.
func (t *Target) CopyDepth(from image.Rectangle, other *Target, at image.Point) {
	t.device.Apply(State{})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.name)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, other.name)
	to := from.Add(at.Sub(from.Min))
	gl.BlitFramebuffer(int32(from.Min.X), int32(from.Min.Y), int32(from.Max.X), int32(from.Max.Y),
		int32(to.Min.X), int32(to.Min.Y), int32(to.Max.X), int32(to.Max.Y), gl.DEPTH_BUFFER_BIT, gl.NEAREST)
	t.Bind()
}

// Read returns the colours of a target that is not antialiased.
func (t *Target) Read() *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: t.Size})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.name)
	gl.ReadPixels(0, 0, int32(t.Size.X), int32(t.Size.Y), gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&picture.Pix[0]))
	flip(picture.Pix, picture.Stride)
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 0xff
	}
	return picture
}

// Delete frees the target. A nil one is left alone.
func (t *Target) Delete() {
	if t == nil {
		return
	}
	if t.Texture != nil {
		t.Texture.Delete()
	}
	t.device.destroy(gl.DeleteFramebuffers, t.name)
	t.device.destroy(gl.DeleteRenderbuffers, t.color)
	t.device.destroy(gl.DeleteRenderbuffers, t.depth)
}
