package gltf

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/internal/text"
)

// The types of a light.
const (
	pointLight       = "point"
	spotLight        = "spot"
	directionalLight = "directional"
)

// These choose the range of a light that has none.
const (
	// faintLight is the light under which a lamp is not missed.
	faintLight = 0.003
	// rangeMargin is how many times further than the file's furthest corner a light need reach.
	// Light fades out toward its range, and with this the corner loses 5% of it.
	rangeMargin = 2.5
	// minReach is the range that even the smallest file allows, since it may be one lamp of a larger level.
	minReach = 32
	// minRange keeps a range from being 0, which would stand for the engine's default.
	minRange = 1e-3
)

// placedLight is a light on a node.
type placedLight struct {
	*light
	node *placedNode
}

func (l *light) intensity() float64 { return valueOr(l.Intensity, 1) }

func (l *light) isSun() bool { return l.Type == directionalLight }

// addLights gives the sectors their lights.
func (p *parser) addLights() error {
	lights, err := p.placedLights()
	if err != nil || len(lights) == 0 {
		return err
	}
	bounds := geom.NoBox()
	for _, n := range p.scene.nodes {
		if n.sector != nil && n.sector.Mesh != nil {
			bounds = bounds.Union(n.world.Box(n.sector.Mesh.Bounds()))
		}
	}
	units := p.lightUnits(lights)
	for _, l := range lights {
		result := l.convert(units, bounds)
		l.owner().switchLight(&result)
		l.node.sector.Lights = append(l.node.sector.Lights, result)
	}
	return nil
}

func (p *parser) placedLights() (lights []placedLight, err error) {
	for _, n := range p.scene.nodes {
		index := n.Extensions.Punctual.Light
		if !n.inScene || index == nil {
			continue
		}
		source, err := lookUp(p.doc.Extensions.Punctual.Lights, *index, "light")
		if err != nil {
			return nil, n.wrap(err)
		}
		if err := source.check(); err != nil {
			return nil, n.wrap(fmt.Errorf("light %d: %w", *index, err))
		}
		lights = append(lights, placedLight{source, n})
	}
	return lights, nil
}

func (l *light) check() error {
	const maxIntensity = 1e12 // far brighter than the sun, and still finite in single precision
	if l.Type != pointLight && l.Type != spotLight && l.Type != directionalLight {
		return fmt.Errorf("there is no type %s", text.Quote(l.Type))
	}
	if l.intensity() < 0 || l.intensity() > maxIntensity {
		return fmt.Errorf("its intensity must be from 0 to %g, not %g", maxIntensity, l.intensity())
	}
	return nil
}

// owner returns the node that has the light's name and properties.
// Older versions of Blender hang a light from a child of its object, to turn it to Y up.
func (l placedLight) owner() *placedNode {
	parent := l.node.parent
	if parent != nil && l.node.Name == parent.Name+"_Orientation" {
		return parent
	}
	return l.node
}

// convert returns the light in Warren's terms. Bounds are those of the file's geometry.
func (l placedLight) convert(units lightUnits, bounds geom.Box) desc.Light {
	result := desc.Light{
		Name:  l.owner().name,
		Color: colorOf(valueOr(l.Color, [3]float32{1, 1, 1})),
		// A matte surface gives back 1/π of its light in each direction, and Warren leaves that factor out.
		Intensity: l.intensity() / units.of(l.light) / math.Pi,
		Sun:       l.isSun(),
	}
	if l.Type != pointLight {
		result.Toward = mgl64.Vec3{0, 0, -1}
	}
	if l.isSun() {
		return result
	}
	if l.Type == spotLight {
		const (
			defaultOuter = math.Pi / 4
			minOuter     = 1e-3 // a cone of 0 would be a point light
			maxOuter     = math.Pi / 2
		)
		outer := mgl64.Clamp(valueOr(l.Spot.OuterConeAngle, defaultOuter), minOuter, maxOuter)
		result.Cone = 2 * mgl64.RadToDeg(outer)
		result.InnerCone = 2 * mgl64.RadToDeg(mgl64.Clamp(l.Spot.InnerConeAngle, 0, outer))
	}
	result.InverseSquare = true
	reach := l.Range
	if reach <= 0 {
		reach = min(math.Sqrt(result.Intensity/faintLight), neededReach(l.node.world.Origin, bounds))
	}
	result.Range = mgl64.Clamp(reach, minRange, desc.MaxCoordinate)
	if stretch := l.node.world.Stretch(); stretch > 0 { // the engine scales a range with its node, and glTF does not
		result.Range /= stretch
	}
	return result
}

// neededReach returns the range past which a light gains nothing in some bounds.
func neededReach(from geom.Vec, bounds geom.Box) float64 {
	if bounds.Empty() { // the file is only the lights of some level
		return math.Inf(1)
	}
	furthest := bounds.Centre().Sub(from).Abs().Add(bounds.Half()).Len()
	return max(rangeMargin*furthest, minReach)
}

// switchLight applies the custom properties on and pattern, unless they are for the node's class.
func (n *placedNode) switchLight(l *desc.Light) {
	if n.properties.class() != "" {
		return
	}
	l.Off = !n.properties.flag("on", true)
	if pattern := n.properties["pattern"]; desc.IsPattern(pattern) {
		l.Pattern = pattern
	}
}
