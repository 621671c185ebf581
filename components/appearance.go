package components

import (
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/mesh"
)

// Hidden keeps an entity, and all that is below it, from being drawn. Their triangles cast no
// shadow, their lights are off, and their mirrors and portals do not show. Only the picture
// changes: they are as solid as before. Remove the tag to show them again.
var Hidden = ecs.NewTag("Hidden")

// Tint multiplies the colours of an entity's own Triangles, and leaves other entities that share
// the mesh as they are. It does not change the light that a material gives off.
var Tint = ecs.NewTracked(mesh.White).SetName("Tint")
