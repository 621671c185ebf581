//go:build cgo

package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// maxAnisotropy is the most samples that anisotropic filtering takes.
const maxAnisotropy = 8

var loading struct {
	sync.Once
	err error
}

// Open prepares the current context, whose functions procAddress can find.
func Open(procAddress func(name string) unsafe.Pointer) (*Device, error) {
	loading.Do(func() { loading.err = gl.InitWithProcAddrFunc(procAddress) })
	if loading.err != nil {
		return nil, fmt.Errorf("the graphics driver lacks part of OpenGL 3.3: %w", loading.err)
	}
	d := &Device{
		Renderer:   gl.GoStr(gl.GetString(gl.RENDERER)),
		MaxTexture: min(integer(gl.MAX_TEXTURE_SIZE), integer(gl.MAX_RENDERBUFFER_SIZE)),
		MaxSamples: integer(gl.MAX_SAMPLES),

		drawInstances: procAddress("glDrawElementsInstancedBaseVertex"),
		samplers:      map[SamplerDesc]uint32{},
	}
	for _, name := range []string{"llvmpipe", "softpipe", "swiftshader", "software", "basic render"} {
		d.Software = d.Software || strings.Contains(strings.ToLower(d.Renderer), name)
	}
	for i := range integer(gl.NUM_EXTENSIONS) {
		name := gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i)))
		d.CanSkipDecoding = d.CanSkipDecoding || name == "GL_EXT_texture_sRGB_decode"
		if strings.HasSuffix(name, "_texture_filter_anisotropic") {
			d.anisotropy = float32(min(maxAnisotropy, integer(gl.MAX_TEXTURE_MAX_ANISOTROPY)))
		}
	}
	d.noVertices = d.generate(gl.GenVertexArrays)
	gl.Disable(gl.DITHER)
	d.apply(State{}, true)
	return d, nil
}

func integer(name uint32) int {
	var value int32
	gl.GetIntegerv(name, &value)
	return int(value)
}

// generate makes one object with a glGen function.
func (d *Device) generate(gen func(int32, *uint32)) (name uint32) {
	gen(1, &name)
	d.Objects++
	d.Allocated = true
	return name
}

// destroy deletes an object, if there is one, with a glDelete function.
func (d *Device) destroy(del func(int32, *uint32), name uint32) {
	if name != 0 {
		del(1, &name)
		d.Objects--
	}
}

// ErrOutOfMemory is wrapped by the error for a driver that has run out of memory.
var ErrOutOfMemory = errors.New("out of memory")

var errorNames = map[uint32]string{
	gl.INVALID_ENUM:                  "GL_INVALID_ENUM",
	gl.INVALID_VALUE:                 "GL_INVALID_VALUE",
	gl.INVALID_OPERATION:             "GL_INVALID_OPERATION",
	gl.INVALID_FRAMEBUFFER_OPERATION: "GL_INVALID_FRAMEBUFFER_OPERATION",
}

// maxErrorFlags bounds the loop over a driver's errors, which one that has lost its context may never end.
const maxErrorFlags = 8

// Err clears OpenGL's pending errors, and returns the gravest, if any.
func (d *Device) Err() (err error) {
	d.Allocated = false
	for range maxErrorFlags {
		switch code := gl.GetError(); {
		case code == gl.NO_ERROR:
			return err
		case code == gl.OUT_OF_MEMORY:
			err = fmt.Errorf("the graphics driver (%s) is %w", d.Renderer, ErrOutOfMemory)
		case err == nil:
			name := cmp.Or(errorNames[code], fmt.Sprintf("%#x", code))
			err = fmt.Errorf("the graphics driver (%s) reports the OpenGL error %s", d.Renderer, name)
		}
	}
	return err
}

// Flush lets the driver start on what has been drawn so far.
func (*Device) Flush() { gl.Flush() }

// Finish waits until everything has been drawn.
func (*Device) Finish() { gl.Finish() }

// Viewport says where in the target to draw. Like every rectangle here, it
// counts pixels from the bottom left.
func (*Device) Viewport(r image.Rectangle) {
	gl.Viewport(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()))
}

// Clear fills the target, or the scissor rectangle if that is not empty, with
// a colour, the furthest depth and stencil 0.
func (d *Device) Clear(color [3]float32, scissor image.Rectangle) {
	d.Apply(State{Scissor: scissor})
	gl.ClearColor(color[0], color[1], color[2], 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT)
}

// ClearNearest fills the target's depth with the nearest there is.
func (d *Device) ClearNearest() {
	d.Apply(State{})
	gl.ClearDepth(0)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	gl.ClearDepth(1)
}

// DrawFan draws a convex polygon whose corners the vertex shader knows by their numbers.
func (d *Device) DrawFan(corners int) {
	gl.BindVertexArray(d.noVertices)
	gl.DrawArrays(gl.TRIANGLE_FAN, 0, int32(corners))
}
