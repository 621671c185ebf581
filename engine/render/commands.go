package render

import (
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/freelist"
	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lightmap"
	"github.com/warren/warren/engine/mesh"
)

// commandList is draw calls, in the order in which they are made. A recorder fills it, and Renderer.execute draws it.
type commandList struct {
	commands []command

	// What the commands point into.
	ranges      gpu.Ranges
	instances   []gpu.Rows
	vertices    []byte // of clipped polygons, interleaved
	lightmapped []lightmap.Vertex
	poses       poseList
}

// operation is what a command does.
type operation uint8

const (
	drawRanges      operation = iota // draw the part of ranges
	setInstances                     // hand the part of instances to the mesh's page
	drawInstanced                    // draw the part of the mesh's triangles, once for each of copies
	drawPolygon                      // draw the part of vertices, as a fan
	drawLightmapped                  // draw the part of lightmapped
	flush                            // let the driver start on what has been drawn
)

// command is one call of the driver, with all that it needs.
type command struct {
	operation operation
	part      freelist.Span // of what the operation says
	copies    int
	poseRow   int // where the batch's pose starts in poses

	batch
	variant variant
	state   gpu.State
}

// batch is whose triangles a command draws, and how they look.
type batch struct {
	material *material
	stored   *storedMesh
	place    *geom.Affine // nil for instances
	tint     mesh.RGB
	baked    *lightmap.Draw // nil if shaders light them alone
	pose     *mesh.Pose     // nil unless the mesh is rigged
}

// light returns where the batch takes its light from.
func (b *batch) light() lightmap.Source {
	if b.baked == nil {
		return lightmap.FromShaders
	}
	return b.baked.Source
}

// sharesCall reports whether the triangles of two batches can be drawn together.
func (b *batch) sharesCall(other *batch) bool {
	return b.material == other.material && b.tint == other.tint && b.pose == other.pose &&
		b.stored.page == other.stored.page &&
		b.light() == other.light() && (b.light() != lightmap.FromProbe || b.baked.SharesProbe(other.baked)) &&
		(b.place == other.place || b.place.Equal(other.place))
}

// reset empties the list, and lets go of its meshes and materials.
func (l *commandList) reset() {
	l.commands = emptied(l.commands)
	l.ranges.Reset()
	l.instances = l.instances[:0]
	l.vertices = l.vertices[:0]
	l.lightmapped = l.lightmapped[:0]
	l.poses.reset()
}

// emptied returns a slice with no length, that keeps nothing alive.
func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

// rowsOf returns a transform, with another origin, as shaders take it.
func rowsOf(a *geom.Affine, origin geom.Vec) gpu.Rows {
	x, y, z, o := a.X.Narrow(), a.Y.Narrow(), a.Z.Narrow(), origin.Narrow()
	return gpu.Rows{x[0], y[0], z[0], o[0], x[1], y[1], z[1], o[1], x[2], y[2], z[2], o[2]}
}
