package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/warren/warren/engine/anim"
	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/internal/text"
)

var interpolations = map[string]anim.Interpolation{
	"": anim.Linear, "LINEAR": anim.Linear, "STEP": anim.Step, "CUBICSPLINE": anim.CubicSpline,
}

// animatedProperty is what a channel's path stands for.
type animatedProperty struct {
	property    anim.Property
	elementType string
}

var paths = map[string]animatedProperty{
	"translation": {anim.Translation, vec3},
	"rotation":    {anim.Rotation, vec4},
	"scale":       {anim.Scale, vec3},
	"weights":     {anim.Weights, scalar},
}

// makeModel gives the file its nodes and clips, if anything in it can be posed.
func (p *parser) makeModel() error {
	isRigged := func(s *desc.Sector) bool { return s.Mesh != nil && s.Mesh.Rig != nil }
	if len(p.doc.Animations) == 0 && !slices.ContainsFunc(p.Contents.Sectors, isRigged) {
		return nil
	}
	model := &anim.Model{Nodes: make([]anim.Node, len(p.scene.nodes))}
	for i, n := range p.scene.nodes {
		weights, err := p.restWeights(n)
		if err != nil {
			return n.wrap(err)
		}
		rotation := n.parts.Rotation
		model.Nodes[i] = anim.Node{
			Name:        n.name,
			Parent:      anim.NoParent,
			Translation: n.parts.Translation,
			Rotation:    [4]float64{rotation.X, rotation.Y, rotation.Z, rotation.W},
			Scale:       n.parts.Scale,
			Weights:     weights,
		}
		if n.parent != nil {
			model.Nodes[i].Parent = n.parent.order
		}
	}
	for i := range p.doc.Animations {
		source := &p.doc.Animations[i]
		clip := &anim.Clip{Name: cmp.Or(source.Name, strconv.Itoa(i))}
		for k := range source.Channels {
			if err := p.addChannel(clip, source, &source.Channels[k]); err != nil {
				return fmt.Errorf("%s: channel %d: %w", label("animation", integer(i), source.Name), k, err)
			}
		}
		model.Clips = append(model.Clips, clip)
	}
	p.Contents.Model = model
	return nil
}

// targetsOf returns how many morph targets a node's mesh has.
func (p *parser) targetsOf(n *placedNode) int {
	if !n.inScene || n.Mesh == nil {
		return 0
	}
	return p.traitsOf(*n.Mesh).targets
}

// restWeights returns a weight for each morph target: the node's own, or else its mesh's, or else 0.
func (p *parser) restWeights(n *placedNode) ([]float32, error) {
	targets := p.targetsOf(n)
	if targets == 0 {
		return nil, nil
	}
	if err := p.chargeRetained(targets*decodedSize, "morph targets"); err != nil {
		return nil, err
	}
	weights := make([]float32, targets)
	copy(weights, p.doc.Meshes[*n.Mesh].Weights)
	copy(weights, n.Weights)
	if err := desc.CheckCoordinates([]float64{float64(slices.Min(weights)), float64(slices.Max(weights))}); err != nil {
		return nil, fmt.Errorf("weights: %w", err)
	}
	return weights, nil
}

// addChannel adds a channel to a clip. One that moves nothing in the scene still counts toward the clip's length.
func (p *parser) addChannel(clip *anim.Clip, source *animation, c *channel) error {
	keys, err := lookUp(source.Samplers, c.Sampler, "sampler")
	if err != nil {
		return err
	}
	times, err := p.keyTimes(keys.Input)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	clip.Seconds = max(clip.Seconds, float64(times[len(times)-1]))

	path, known := paths[c.Target.Path]
	if !known || c.Target.Node == nil { // it belongs to some extension
		return nil
	}
	if _, err := lookUp(p.doc.Nodes, *c.Target.Node, "node"); err != nil {
		return err
	}
	n := p.scene.byIndex[*c.Target.Node]
	if n == nil || path.property == anim.Weights && p.targetsOf(n) == 0 {
		return nil
	}
	result := anim.Channel{Node: n.order, Property: path.property, Times: times}
	result.Interpolation, known = interpolations[keys.Interpolation]
	if !known {
		return fmt.Errorf("there is no interpolation %s", text.Quote(keys.Interpolation))
	}
	result.Values, err = p.keyValues(keys.Output, &result, path.elementType, n)
	if err != nil {
		return fmt.Errorf("output: %w", err)
	}

	moved := []*placedNode{n}
	if path.property == anim.Weights {
		moved = append(moved, n.instances...)
	}
	for _, target := range moved {
		if err := p.chargeRetained(result.Cost(), "animation keys"); err != nil {
			return err
		}
		result.Node = target.order
		clip.Channels = append(clip.Channels, result)
	}
	return nil
}

func (p *parser) keyTimes(index integer) ([]float32, error) {
	times, err := p.coordinates(index, scalar)
	switch {
	case err != nil || p.accessors.times[index]:
		return times.values, err
	case len(times.values) == 0:
		err = errors.New("it has no keys")
	case !slices.IsSorted(times.values):
		err = errors.New("its times go backwards")
	default:
		p.accessors.times[index] = true
		return times.values, nil
	}
	return nil, fmt.Errorf("accessor %d: %w", index, err)
}

// keyValues returns the values for a channel that has all its other fields.
func (p *parser) keyValues(index integer, c *anim.Channel, elementType string, target *placedNode) ([]float32, error) {
	values, err := p.coordinates(index, elementType)
	if err != nil {
		return nil, err
	}
	needed := len(c.Times)
	if c.Interpolation == anim.CubicSpline {
		needed *= 3 // each value lies between two tangents
	}
	if c.Property == anim.Weights {
		needed *= p.targetsOf(target)
	}
	if values.count() != needed {
		const message = "accessor %d has %s, where %s need %d"
		return nil, fmt.Errorf(message, index, desc.Plural(values.count(), "element"), desc.Plural(len(c.Times), "key"), needed)
	}
	return values.values, nil
}
