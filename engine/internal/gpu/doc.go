// Package gpu is the only user of OpenGL, of which it needs version 3.3 core.
// It offers programs, textures, targets and buffers behind handles, and knows
// nothing of windows or worlds. Call it on the thread that owns the context.
// Without cgo it is empty.
package gpu
