//go:build cgo

package render

import (
	"cmp"
	"fmt"
	"os"

	c "github.com/warren/warren/components"
	"github.com/warren/warren/engine/gfx"
	"github.com/warren/warren/engine/text"
)

// quality is how frames are drawn, with every default filled in.
type quality struct {
	filter      c.Filter
	samples     int
	largestTile int // the side of the sharpest shadow maps
	sampling    gfx.Sampling
	// shaderAnisotropy has shaders do the anisotropic filtering. llvmpipe's own visits every texel of a pixel's
	// footprint, and never finishes one that reaches the horizon.
	shaderAnisotropy bool
	// flushes lets a software rasteriser's other threads fill pixels while more triangles are set up.
	flushes bool
}

// defaultQuality returns what components.AutoQuality stands for.
func defaultQuality(device *gfx.Device) (c.Quality, error) {
	switch name := os.Getenv(c.QualityVariable); {
	case name == "software" || name == "" && device.Software:
		return c.SoftwareQuality, nil
	case name == "gpu" || name == "":
		return c.GPUQuality, nil
	default:
		return 0, fmt.Errorf("%s is %s; it must be gpu or software", c.QualityVariable, text.Quote(name))
	}
}

func (r *renderer) chooseQuality(graphics *c.GraphicsData) quality {
	q := quality{filter: c.Anisotropic, samples: 4, largestTile: 512}
	if cmp.Or(graphics.Quality, r.defaultQuality) == c.SoftwareQuality {
		q = quality{filter: c.Trilinear, samples: 1, largestTile: 256, flushes: true}
		q.sampling.SkipDecoding = r.device.CanSkipDecoding // it is much quicker to decode sRGB after filtering
	}
	q.filter = cmp.Or(graphics.Filter, q.filter)
	q.samples = cmp.Or(graphics.Samples, q.samples)
	q.sampling.Linear = q.filter >= c.Linear
	q.sampling.Mipmaps = q.filter >= c.Trilinear
	q.sampling.Anisotropic = q.filter == c.Anisotropic && !r.device.Software
	q.shaderAnisotropy = q.filter == c.Anisotropic && r.device.Software
	return q
}

// configure applies the settings. It runs before culling, which plans shadow maps by them.
func (r *renderer) configure(frame *c.FrameData, graphics *c.GraphicsData) {
	old := r.quality
	r.quality = r.chooseQuality(graphics)
	if r.quality.largestTile != old.largestTile {
		frame.Lights.SetQuality(r.quality.largestTile, r.device.MaxTexture)
	}
}
