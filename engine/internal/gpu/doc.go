// Package gpu is the only user of OpenGL, of which it needs version 3.3 core.
// It makes programs, textures, targets and geometry from plain descriptions, whose
// zero values are useful, and knows nothing of windows, worlds or what a vertex means.
// Call it on the thread that owns the context.
//
// Its types need no cgo, so that code which only decides what to draw can name them. Their methods do.
package gpu
