//go:build cgo

package render

import (
	"cmp"
	"fmt"
	"os"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/internal/text"
)

// quality is how frames are drawn, with every default filled in.
type quality struct {
	filter   Filter
	samples  int
	sampling gpu.Sampling
	// shaderAnisotropy has shaders do the anisotropic filtering. llvmpipe's own visits every texel of a pixel's
	// footprint, and never finishes one that reaches the horizon.
	shaderAnisotropy bool
	// flushes lets a software rasteriser's other threads fill pixels while more triangles are set up.
	flushes bool
}

// defaultQuality returns what AutoQuality stands for.
func defaultQuality(device *gpu.Device) (Quality, error) {
	switch name := os.Getenv(QualityVariable); {
	case name == "software" || name == "" && device.Software:
		return SoftwareQuality, nil
	case name == "gpu" || name == "":
		return GPUQuality, nil
	default:
		return 0, fmt.Errorf("%s is %s; it must be gpu or software", QualityVariable, text.Quote(name))
	}
}

// Filter returns the filter that some settings come to on this driver.
func (r *Renderer) Filter(settings Settings) Filter { return r.chooseQuality(settings).filter }

func (r *Renderer) chooseQuality(settings Settings) quality {
	q := quality{filter: Anisotropic, samples: 4}
	if cmp.Or(settings.Quality, r.scene.shadowSizes.defaultQuality) == SoftwareQuality {
		q = quality{filter: Trilinear, samples: 1, flushes: true}
		q.sampling.SkipDecoding = r.device.CanSkipDecoding // it is much quicker to decode sRGB after filtering
	}
	q.filter = cmp.Or(settings.Filter, q.filter)
	q.samples = cmp.Or(settings.Samples, q.samples)
	q.sampling.Linear = q.filter >= Linear
	q.sampling.Mipmaps = q.filter >= Trilinear
	q.sampling.Anisotropic = q.filter == Anisotropic && !r.device.Software
	q.shaderAnisotropy = q.filter == Anisotropic && r.device.Software
	return q
}
