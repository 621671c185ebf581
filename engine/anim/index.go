package anim

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/warren/warren/engine/geom"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// modelIndex is what is worked out once for a model, and shared by all its copies.
type modelIndex struct {
	rest Pose
	// weightStarts says where each node's weights begin in Pose.Weights. It has one more entry, for the end.
	weightStarts []int
	animated     []bool // by node: some clip changes its translation, rotation or scale
	nodes        map[string]int
	clips        map[string]*Clip
	samplers     map[*Clip]*sampler

	boundsLock    sync.Mutex // guards all below
	bounds        map[*mesh.Rig]Bounds
	samplingSteps int
	// These take a pass over every key, so they are kept from one mesh to the next.
	weightRanges map[int][]interval // by the number of morph targets
	translations []geom.Box         // from nodeRanges
	scales       []float64
}

func (m *Model) indexed() *modelIndex {
	m.indexOnce.Do(m.buildIndex)
	return m.index
}

func (m *Model) buildIndex() {
	index := &modelIndex{
		animated:     make([]bool, len(m.Nodes)),
		nodes:        map[string]int{},
		clips:        map[string]*Clip{},
		samplers:     map[*Clip]*sampler{},
		bounds:       map[*mesh.Rig]Bounds{},
		weightRanges: map[int][]interval{},
	}
	for _, node := range m.Nodes {
		rotation := Quaternion{node.Rotation[0], node.Rotation[1], node.Rotation[2], node.Rotation[3]}
		index.rest.Nodes = append(index.rest.Nodes, Transform{node.Translation, rotation.Normalized(), node.Scale})
		index.weightStarts = append(index.weightStarts, len(index.rest.Weights))
		for _, weight := range node.Weights {
			index.rest.Weights = append(index.rest.Weights, float64(weight))
		}
	}
	index.weightStarts = append(index.weightStarts, len(index.rest.Weights))

	// These go backwards, so that the first of several with one name wins.
	for i, node := range slices.Backward(m.Nodes) {
		index.nodes[node.Name] = i
	}
	for _, clip := range slices.Backward(m.Clips) {
		index.clips[clip.Name] = clip
		index.samplers[clip] = &sampler{}
		for _, channel := range clip.Channels {
			if channel.Property != Weights {
				index.animated[channel.Node] = true
			}
		}
	}
	m.index = index
}

// FindClip returns the first clip of a name, in other letter case or after a | if it must. The error suggests a name.
func (m *Model) FindClip(name string) (*Clip, error) {
	if clip := m.indexed().clips[name]; clip != nil {
		return clip, nil
	}
	for _, clip := range m.Clips {
		if strings.EqualFold(clip.Name, name) {
			return clip, nil
		}
	}
	for _, clip := range m.Clips {
		_, action, isPrefixed := strings.CutLast(clip.Name, "|") // as in Armature|Run, which comes of FBX
		if isPrefixed && strings.EqualFold(action, name) {
			return clip, nil
		}
	}
	var known []string
	for _, clip := range m.Clips {
		known = append(known, clip.Name)
	}
	return nil, fmt.Errorf("the model has no clip %s%s", text.Quote(name), text.Suggest(name, known))
}

// FindNode is FindClip for a node, such as a joint. It returns the node's index.
func (m *Model) FindNode(name string) (int, error) {
	if node, ok := m.indexed().nodes[name]; ok {
		return node, nil
	}
	for i := range m.Nodes {
		if strings.EqualFold(m.Nodes[i].Name, name) {
			return i, nil
		}
	}
	var known []string
	for i := range m.Nodes {
		known = append(known, m.Nodes[i].Name)
	}
	return 0, fmt.Errorf("the model has no joint or node %s%s", text.Quote(name), text.Suggest(name, known))
}

// Animated reports whether any clip has a channel for a node's translation, rotation or scale.
func (m *Model) Animated(node int) bool { return m.indexed().animated[node] }

// weightsOf returns a node's part of a pose's weights.
func (m *Model) weightsOf(pose *Pose, node int) []float64 {
	starts := m.indexed().weightStarts
	return pose.Weights[starts[node]:starts[node+1]]
}
