package render

import "github.com/warren/warren/engine/mesh"

// Poser gives a rigged mesh its shape. A Scene asks only for the poses that it needs, so what is out of sight costs nothing.
type Poser interface {
	// Pose returns the shape for this frame. It may be called several times in a frame, from Scene.Commit to
	// Renderer.Draw, and on any goroutine, but never on two at once. The result must stay as it is until the next frame.
	Pose() *mesh.Pose
}
