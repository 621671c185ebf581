package components

import (
	"image"
	"unsafe"

	"github.com/warren/warren/engine/cull"
	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/lighting"
	"github.com/warren/warren/engine/mesh"
)

// Display is the window, or the stand-in for one.
var Display = ecs.NewResource(DisplayData{Size: image.Pt(1280, 720)})

// DisplayData describes the display, and holds what plugins wish of it.
type DisplayData struct {
	Size     image.Point // in pixels; zero while there is nothing to draw on
	Windowed bool

	Fullscreen bool // a wish
	Captured   bool // a wish: the mouse looks around

	// Context is the OpenGL context, or nil if there is none.
	Context interface {
		Activate()
		ProcAddress(name string) unsafe.Pointer
	}
}

// Graphics is how frames are drawn. It may change at any time.
var Graphics = ecs.NewResource[GraphicsData]()

// GraphicsData is the picture's settings. Zero values follow the Quality.
type GraphicsData struct {
	Quality Quality
	Filter  Filter
	Samples int // for each pixel: 1 turns antialiasing off
	Cull    cull.Mode
	// Frozen goes on showing what was visible when it was set.
	Frozen    bool
	Wireframe bool
	HUD       bool // draw it even without a window
	// Additive is lesson 10's blending: everything adds up, with no depth test.
	Additive bool
}

// Quality is a set of defaults for a kind of driver. Either works on any driver.
type Quality uint8

// The qualities.
const (
	// AutoQuality is the one that QualityVariable names, or else the one that suits the driver.
	AutoQuality Quality = iota
	// SoftwareQuality has trilinear filtering, no antialiasing, and shadow maps of half the size.
	SoftwareQuality
	// GPUQuality has anisotropic filtering and four samples a pixel.
	GPUQuality
)

// QualityVariable is the environment variable that forces AutoQuality to be "gpu" or "software".
const QualityVariable = "WARREN_QUALITY"

// Filter is how textures are sampled.
type Filter uint8

// The filters.
const (
	BestFilter Filter = iota
	Nearest
	Linear
	Trilinear
	Anisotropic
)

// Frame is what one frame shows. The camera, culling and render systems fill it in, in turn.
var Frame = ecs.NewResource[FrameData]()

// FrameData is a frame on its way to the screen.
type FrameData struct {
	Camera *ecs.Entry // nil if there is none
	View   cull.View
	Scene  cull.Scene
	Lights lighting.Planner
	// Passes are the camera's view, then those through mirrors and portals.
	Passes []Pass

	// Renderer names the driver. The functions are nil if there is none.
	Renderer string
	// Configure applies the Graphics. Culling calls it first, since shadow maps are planned by them.
	Configure func()
	// Objects counts the renderer's OpenGL objects, to watch for leaks.
	Objects func() int
	// Finish waits until the frame has been drawn.
	Finish func() error
	// Screenshot returns the last frame.
	Screenshot func() (*image.RGBA, error)
}

// Pass is one view, and what it shows.
type Pass struct {
	View   cull.View
	List   cull.List
	Grid   lighting.Grid
	Beyond []Pass // the views through the openings in this one

	Level   int        // how many openings it is seen through
	Outline []geom.Vec // of the last of them, relative to the eye of the view that it is in
	Tint    mesh.RGB
	Closed  bool // the budget has run out, so it shows nothing
	// ClipSlack is how far View.Clip lies in front of the opening, so that it cuts away a wall that is flush with it.
	ClipSlack float64
}

// OpeningDepthScale is what an opening's distance is multiplied by when it is
// drawn, so that it wins against a wall that it is flush with.
const OpeningDepthScale = 0.999

// Stats adds up the culling of all the passes.
func (f *FrameData) Stats() (sum cull.Stats) {
	for i := range f.Passes {
		if pass := &f.Passes[i]; !pass.Closed {
			sum.Triangles += pass.List.Stats.Triangles
			sum.Tested += pass.List.Stats.Tested
			sum.Hidden += pass.List.Stats.Hidden
			sum.Occluders += pass.List.Stats.Occluders
		}
	}
	return sum
}
