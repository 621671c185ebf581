package render

import "github.com/warren/warren/engine/internal/cull"

// Settings is how frames are drawn. Zero values follow the Quality.
type Settings struct {
	Quality Quality
	Filter  Filter
	Samples int // for each pixel: 1 turns antialiasing off
	Cull    CullMode
	// Frozen goes on showing what was visible when it was set.
	Frozen    bool
	Wireframe bool
	HUD       bool // draw it even without a window
	// Settle has each frame wait until its light has settled, so that a picture is the same every time.
	Settle bool
	// Additive is lesson 10's blending: everything adds up, with no depth test.
	Additive bool
}

// CullMode says what is left undrawn. The picture is the same in every mode.
type CullMode = cull.Mode

// The cull modes.
const (
	CullAll     = cull.All     // what is outside the view, and what is behind something
	CullFrustum = cull.Frustum // only what is outside the view
	CullNone    = cull.None    // nothing: every triangle, lamp, shadow caster and opening is drawn
)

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
