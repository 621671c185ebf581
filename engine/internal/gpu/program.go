//go:build cgo

package gpu

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// NewProgram compiles and links a program. An error's text is the driver's log.
func (d *Device) NewProgram(desc ProgramDesc) (*Program, error) {
	p := &Program{device: d, name: gl.CreateProgram()}
	d.Objects++
	if err := p.link(desc); err != nil {
		p.Delete()
		return nil, err
	}
	if block := gl.GetUniformBlockIndex(p.name, gl.Str(desc.Block+"\x00")); block != gl.INVALID_INDEX {
		gl.UniformBlockBinding(p.name, block, blockBinding)
	}
	p.Use()
	for unit, sampler := range desc.Samplers {
		gl.Uniform1i(int32(p.Uniform(sampler)), int32(unit))
	}
	return p, nil
}

func (p *Program) link(desc ProgramDesc) error {
	for i, source := range slices.Concat(desc.Vertex, desc.Fragment) {
		stage := either(i < len(desc.Vertex), gl.VERTEX_SHADER, gl.FRAGMENT_SHADER)
		if err := p.attach(stage, source); err != nil {
			return err
		}
	}
	gl.LinkProgram(p.name)
	return checkStatus(p.name, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog)
}

func (p *Program) attach(kind uint32, source string) error {
	shader := gl.CreateShader(kind)
	defer gl.DeleteShader(shader) // it lives on for as long as it is attached
	text, free := gl.Strs(source + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	gl.AttachShader(p.name, shader)
	return checkStatus(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

// checkStatus returns the log of a shader or a program as an error, unless a status of it is true.
func checkStatus(
	name, status uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8),
) error {
	var ok, length int32
	get(name, status, &ok)
	if ok == gl.TRUE {
		return nil
	}
	log := make([]byte, 4096)
	getLog(name, int32(len(log)), &length, &log[0])
	return errors.New(strings.TrimSpace(string(log[:length])))
}

// Delete frees the program.
func (p *Program) Delete() {
	if p.device.program == p {
		p.device.program = nil
	}
	gl.DeleteProgram(p.name)
	p.device.Objects--
}

// Use makes this the program that draws, and that the Set methods apply to.
func (p *Program) Use() {
	if p.device.program != p {
		p.device.program = p
		gl.UseProgram(p.name)
	}
}

// Uniform finds an input by name.
func (p *Program) Uniform(name string) Uniform {
	return Uniform(gl.GetUniformLocation(p.name, gl.Str(name+"\x00")))
}

// Set sets a vec4.
func (*Program) Set(u Uniform, xyz [3]float32, w float32) {
	if u >= 0 {
		gl.Uniform4f(int32(u), xyz[0], xyz[1], xyz[2], w)
	}
}

// SetRows sets an array of three vec4.
func (p *Program) SetRows(u Uniform, rows *Rows) {
	copy(p.values[:], rows[:])
	gl.Uniform4fv(int32(u), 3, &p.values[0])
}

// SetMatrix sets a mat4, given by columns.
func (p *Program) SetMatrix(u Uniform, m [16]float32) {
	p.values = m
	gl.UniformMatrix4fv(int32(u), 1, false, &p.values[0])
}

// SetArray sets an array of vec4.
func (*Program) SetArray(u Uniform, values [][4]float32) {
	gl.Uniform4fv(int32(u), int32(len(values)), &values[0][0])
}
