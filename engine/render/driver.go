//go:build cgo

package render

import (
	"cmp"
	"fmt"
	"os"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/internal/text"
)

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
		q.skipDecoding = r.device.CanSkipDecoding
	}
	q.canSkipDecoding = r.device.CanSkipDecoding
	q.filter = cmp.Or(settings.Filter, q.filter)
	q.samples = cmp.Or(settings.Samples, q.samples)
	q.shaderAnisotropy = q.filter == Anisotropic && r.device.Software
	return q
}
