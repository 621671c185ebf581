package components

import (
	"image"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/render"
)

// Display is the window, or the stand-in for one.
var Display = ecs.NewResource(DisplayData{Size: image.Pt(1280, 720)})

// DisplayData describes the display, and holds what plugins ask of it.
type DisplayData struct {
	Size     image.Point // in pixels; zero while there is nothing to draw on
	Windowed bool

	Fullscreen bool // set it to ask for the whole screen
	Captured   bool // set it to have the mouse look around

	Context render.Context // nil if there is none
}

// Graphics is how frames are drawn. It may change at any time.
var Graphics = ecs.NewResource[GraphicsData]()

// GraphicsData is the picture's settings. Zero values follow the Quality.
type GraphicsData = render.Settings

// Quality is a set of defaults for a kind of driver.
type Quality = render.Quality

// The qualities, which package render describes.
const (
	AutoQuality     = render.AutoQuality
	SoftwareQuality = render.SoftwareQuality
	GPUQuality      = render.GPUQuality
)

// QualityVariable is the environment variable that forces AutoQuality to be "gpu" or "software".
const QualityVariable = render.QualityVariable

// Filter is how textures are sampled.
type Filter = render.Filter

// The filters.
const (
	BestFilter  = render.BestFilter
	Nearest     = render.Nearest
	Linear      = render.Linear
	Trilinear   = render.Trilinear
	Anisotropic = render.Anisotropic
)

// Frame describes the frame that is being drawn, or else the last one.
var Frame = ecs.NewResource[FrameData]()

// FrameData is filled in by the camera, culling and render plugins.
type FrameData struct {
	Camera *ecs.Entry // nil if there is none
	View   render.View
	Stats  render.Stats

	// Renderer names the driver. The functions are nil if there is none.
	Renderer string
	// Objects counts the renderer's OpenGL objects, to watch for leaks.
	Objects func() int
	// Finish waits until the frame has been drawn.
	Finish func() error
	// Screenshot returns the last frame.
	Screenshot func() (*image.RGBA, error)
}
