//go:build cgo

package render

import (
	"github.com/warren/warren/engine/internal/vertex"
	"github.com/warren/warren/engine/mesh"
)

// ReplaceVertices has a mesh drawn from other vertices.
func (r *Renderer) ReplaceVertices(m *mesh.Mesh, data *vertex.Data) { r.store.replace(m, data) }
