package render

import (
	"image"
	"unsafe"

	"github.com/warren/warren/engine/canvas"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/internal/cull"
	"github.com/warren/warren/engine/internal/quakelight"
	"github.com/warren/warren/engine/mesh"
)

// Frame says how to show a scene once.
type Frame struct {
	Size        image.Point // in pixels; nothing is drawn if it is zero
	View        *View       // nil for only the background and the HUD
	Environment Environment
	Settings    Settings
	Effects     []Effect       // which are applied in turn
	HUD         *canvas.Canvas // nil for none
	// Windowed copies the finished picture to the context's window.
	Windowed bool
	Preload  Preload
}

func (f *Frame) hasPixels() bool { return f.Size.X > 0 && f.Size.Y > 0 }

// View is an eye and a lens: the player's, a mirror's or a light's.
type View = cull.View

// Perspective returns the view for a picture of so many pixels, with a vertical
// field of view in degrees. The caller sets Near and Far.
func Perspective(axes geom.Affine, fov float64, width, height int) View {
	return cull.Perspective(axes, fov, width, height)
}

// Environment is what surrounds a scene. Any part may be nil. With no Ambient
// and no Light, a scene is unlit, and shows its colours as they are stored.
type Environment struct {
	Ambient *mesh.RGB
	Sky     *Sky
	Fog     *Fog
	ToneMap *ToneMap
	// AmbientSlope has a surface take Ambient times 1 + normal·slope, unless there is Bounce.
	AmbientSlope geom.Vec
	// Bounce multiplies the light that bounces off surfaces. Above 0, it also keeps Ambient out of corners.
	Bounce float64
	// QuakeLight is what a Quake map says about its light.
	QuakeLight *quakelight.World
}

// Sky is what lies behind everything: a panorama, or else a gradient.
type Sky struct {
	Color, Horizon mesh.RGB
	Texture        *mesh.Texture
	Clouds         bool // the texture is a drifting layer overhead, and not a panorama
}

// Fog thickens evenly with distance, and is complete at Range.
type Fog struct {
	Color mesh.RGB
	Range float64
}

// Preload says how much a frame readies that is not in view yet, so that there is no stall at first sight.
// That is the meshes near the eye with their textures, and the shaders of all meshes.
type Preload uint8

// The amounts of preloading.
const (
	PreloadAll  Preload = iota // all that has come into the scene, as a part of loading
	PreloadSome                // a few meshes and one kind of material, which keeps the frame short
	PreloadNone
)

// Stats counts what the last frame's culling did, over all of its views.
type Stats struct {
	Views          int // the camera's, and those through mirrors and portals
	Triangles      int // that are drawn
	SceneTriangles int // in the whole scene
	Ranges         int // runs of triangles that are drawn
	Instances      int // objects that are drawn by instancing
	Lamps          int // point lights and spots that shaders light the camera's own view with
	Tested         int // boxes inside a frustum
	Hidden         int // of those, behind an occluder
	Occluders      int
	Texels         int // of lightmaps that are kept
	LightWork      int // texels whose shadows were found or whose light was added up, once for each lamp
	LightPaths     int // points from which paths were traced, for light that bounces
	Unsettled      int // surfaces in view whose bounced light is yet to come, or is fading in
	RetiredMeshes  int // that have left the scene in this frame
}

// Context is an OpenGL context.
type Context interface {
	// Activate makes it the current context of the calling thread.
	Activate()
	ProcAddress(name string) unsafe.Pointer
}
