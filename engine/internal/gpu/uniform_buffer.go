//go:build cgo

package gpu

import (
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// blockBinding is the binding point of every program's uniform block.
const blockBinding = 0

// NewUniformBuffer makes an empty one.
func (d *Device) NewUniformBuffer() *UniformBuffer {
	return &UniformBuffer{name: d.generate(gl.GenBuffers)}
}

// Set replaces all of its rows. There must be some.
func (b *UniformBuffer) Set(rows [][4]float32) {
	gl.BindBuffer(gl.UNIFORM_BUFFER, b.name)
	gl.BufferData(gl.UNIFORM_BUFFER, len(rows)*sizeOf[[4]float32](), unsafe.Pointer(&rows[0]), gl.STREAM_DRAW)
}

// Bind has programs read count rows, from a multiple of BlockAlignment on. They must fill the whole block.
func (b *UniformBuffer) Bind(first, count int) {
	rowBytes := sizeOf[[4]float32]()
	gl.BindBufferRange(gl.UNIFORM_BUFFER, blockBinding, b.name, first*rowBytes, count*rowBytes)
}
