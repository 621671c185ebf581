//go:build cgo

package render

import "github.com/warren/warren/engine/mesh"

// PreloadTriangles is how many triangles are kept ready around the eye.
const PreloadTriangles = preloadTriangles

// Readied returns how many bytes of meshes and textures have been uploaded, and how many programs there are.
func (r *Renderer) Readied() [2]int { return [2]int{r.store.uploaded, len(r.programs)} }

// Uploaded reports whether a mesh is on the GPU.
func (r *Renderer) Uploaded(m *mesh.Mesh) bool { return r.store.meshes[m] != nil }
