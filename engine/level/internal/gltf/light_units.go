package gltf

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/warren/warren/engine/geom"
)

// glTF gives lights in candela and lux, but says nothing of exposure, so files differ a thousandfold
// in what they mean by bright. This file works out which numbers a file's author saw as bright.

// lightUnits divide a file's intensities, so that a sun of π shows a matte surface at its base colour.
type lightUnits struct{ lamp, sun float64 }

func (u lightUnits) of(l *light) float64 {
	if l.isSun() {
		return u.sun
	}
	return u.lamp
}

const (
	lumensPerWatt = 683
	wholeSphere   = 4 * math.Pi // in steradians
)

// The three lighting modes of Blender's exporter.
var (
	photometric = lightUnits{lamp: lumensPerWatt, sun: lumensPerWatt} // Standard, the default
	asWritten   = lightUnits{lamp: 1, sun: 1}                         // Unitless, and most other programs
	watts       = lightUnits{lamp: wholeSphere, sun: 1}               // Raw, and all versions before 3.4
)

// burntOut is the illuminance from which a file cannot have been meant as written. It is 13 times white:
// about midway, by ratio, between a dimly lit scene and the same in photometric units.
const burntOut = 40

// lightUnits goes by the exporter's version if that settles it, then by the marks that
// Blender's conversions leave in the numbers, and last by how brightly the geometry would be lit.
func (p *parser) lightUnits(lights []placedLight) lightUnits {
	major, minor, isBlender := blenderVersion(p.doc.Asset.Generator)
	if isBlender && (major < 3 || major == 3 && minor < 4) {
		return watts
	}
	candidates := []lightUnits{photometric, asWritten} // an optimizer may have replaced Blender's header
	if isBlender {
		candidates = append(candidates, watts)
	}
	if units, ok := unitsOfRoundWatts(lights, candidates); ok {
		return units
	}
	illuminance := p.typicalIlluminance(lights)
	switch {
	case illuminance < burntOut:
		return asWritten
	case isBlender:
		return photometric
	}
	exposure := illuminance / math.Pi // as a camera would choose it
	return lightUnits{lamp: exposure, sun: exposure}
}

// blenderVersion returns the version of Blender's exporter that a header names.
// The earliest give none, and their lights are not in watts.
func blenderVersion(generator string) (major, minor int, ok bool) {
	_, version, found := strings.Cut(generator, "glTF Blender I/O v")
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	return major, minor, found && err == nil
}

// unitsOfRoundWatts returns the units in which most lights have a power that somebody could have typed into Blender.
// A lamp of 10 W is written as 543.514, 0.795775 or 10, and only the right units give a round number back.
// Of equally good ones the first wins: 6830 W is round too, but 10 W is likelier.
func unitsOfRoundWatts(lights []placedLight, candidates []lightUnits) (best lightUnits, ok bool) {
	most := 0
	for _, units := range candidates {
		round := 0
		for _, l := range lights {
			power := l.intensity() / units.of(l.light)
			if !l.isSun() {
				power *= wholeSphere
			}
			// A sun that is round as written says nothing: 100000 lux is that too.
			if isRound(power) && (!l.isSun() || units == photometric) {
				round++
			}
		}
		if round > most {
			best = units
			most = round
		}
	}
	return best, 2*most >= len(lights)
}

// isRound reports whether a positive number has at most four significant digits, as far as single precision shows.
func isRound(x float64) bool {
	const (
		digits    = 4
		tolerance = 2e-7
	)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // which it has just written
	return x > 0 && math.Abs(x-rounded) <= tolerance*x
}

// typicalIlluminance returns the light, as written, on the better lit parts of the geometry. It ignores shadows.
func (p *parser) typicalIlluminance(lights []placedLight) float64 {
	const (
		quantile = 0.75
		// minDistance keeps a lamp's own bulb and shade from counting as burnt out.
		minDistance = 1
	)
	var samples []float64
	for _, point := range p.samplePoints() {
		strongest := 0.0
		for _, l := range lights {
			illuminance := l.intensity()
			if !l.isSun() {
				distance := max(point.Sub(l.node.world.Origin).Len(), minDistance)
				illuminance /= distance * distance
			}
			strongest = max(strongest, illuminance)
		}
		samples = append(samples, strongest)
	}
	slices.Sort(samples)
	return samples[int(quantile*float64(len(samples)))]
}

// samplePoints returns the centres of some triangles from all over the scene. With none, it returns the origin.
func (p *parser) samplePoints() (points []geom.Vec) {
	const samples = 128
	triangles := 0
	for _, n := range p.scene.nodes {
		if n.sector != nil {
			triangles += n.sector.Mesh.Len()
		}
	}
	if triangles == 0 {
		return []geom.Vec{{}}
	}
	step := 1 + triangles/samples
	face := 0
	for _, n := range p.scene.nodes {
		if n.sector == nil || n.sector.Mesh == nil {
			continue
		}
		m := n.sector.Mesh
		toFile := m.Placed(&n.world)
		for ; face < m.Len(); face += step {
			a, b, c := m.Corners(uint32(face))
			points = append(points, toFile.Point(a.Add(b).Add(c).Mul(1.0/3)))
		}
		face -= m.Len()
	}
	return points
}
