// Package render hands each frame to the renderer of package engine/render, and
// answers the keys that change the picture. It needs cgo.
package render

import "github.com/warren/warren/components"

// Plugin adds the system "render". Its settings are in components.Graphics.
type Plugin struct{}

// Requires names the plugins that give a context and a list to draw.
func (Plugin) Requires() []string { return []string{"display", "culling"} }

// The actions that the renderer answers to.
const (
	NextFilter components.Action = "texture-filter"
	Blend      components.Action = "blend"
	Wireframe  components.Action = "wireframe"
	Screenshot components.Action = "screenshot"
)
