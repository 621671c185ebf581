//go:build cgo

package gpu

import (
	"fmt"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// Target is somewhere to draw: a framebuffer object, or the window.
type Target struct {
	Size    image.Point
	Samples int

	device             *Device
	name, color, depth uint32
	shadow             *Texture
}

// Window returns the window's own framebuffer, which has the given size.
func (d *Device) Window(size image.Point) *Target { return &Target{Size: size, device: d} }

// NewTarget makes a target with colour, 24-bit depth and stencil. Samples is 0
// for no antialiasing, and is lowered to what the driver has.
func (d *Device) NewTarget(size image.Point, samples int) (*Target, error) {
	if max(size.X, size.Y) > d.MaxTexture {
		return nil, fmt.Errorf("a picture of %dx%d is over this driver's limit of %d pixels a side",
			size.X, size.Y, d.MaxTexture)
	}
	t := &Target{Size: size, Samples: min(samples, d.MaxSamples), device: d, name: d.generate(gl.GenFramebuffers)}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.name)
	t.color = t.attach(gl.COLOR_ATTACHMENT0, gl.SRGB8_ALPHA8) // which is plain RGBA8 but under State.Linear
	t.depth = t.attach(gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8)
	return t.checked()
}

// NewShadowTarget makes a target with only depth, of 16 bits or else of 24 if
// it is fine. Its texture stays on a unit, for a sampler2DShadow.
func (d *Device) NewShadowTarget(size image.Point, fine bool, unit int) (*Target, error) {
	t := &Target{Size: size, device: d, name: d.generate(gl.GenFramebuffers), shadow: d.newTexture(size)}
	storage := int32(either(fine, gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT16))
	gl.TexImage2D(gl.TEXTURE_2D, 0, storage, int32(size.X), int32(size.Y), 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT, nil)
	filter(gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
	t.shadow.Bind(unit)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.name)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, t.shadow.name, 0)
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE)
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
	if t.shadow != nil {
		t.shadow.Delete()
	}
	t.device.destroy(gl.DeleteFramebuffers, t.name)
	t.device.destroy(gl.DeleteRenderbuffers, t.color)
	t.device.destroy(gl.DeleteRenderbuffers, t.depth)
}
