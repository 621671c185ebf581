//go:build cgo

package render

import (
	"image"

	"github.com/warren/warren/engine/internal/gpu"
	"github.com/warren/warren/engine/internal/lightmap"
)

// Renderer draws one Scene. Use it on the thread that owns its context, which frees all that it has made.
type Renderer struct {
	scene    *Scene
	context  Context
	device   *gpu.Device
	programs map[variant]*program

	screen      screen
	store       store
	shadows     shadows
	lightmaps   lightmaps
	environment environment
	post        postProcessor
	overlay     overlay
	poses       *gpu.UniformBuffer // nil until a mesh is rigged
	warmUp      warmUp
	preloader   preloader
	problems    problems
	recorder    recorder
	pass        *pass // the recorder's

	seconds    float64 // that the frame shows
	wireframe  bool
	viewNumber int // counts views, so that a program can tell whether its uniforms are for this one
	projection [16]float32
	plan       *plannedView // nil for a shadow map

	// Scratch space.
	corners  [][4]float32
	fanRange gpu.Ranges
	probe    lightmap.Probe
}

// NewRenderer returns the renderer of a scene. Call it before the scene's first Commit.
func NewRenderer(context Context, scene *Scene) (*Renderer, error) {
	context.Activate()
	device, err := gpu.Open(context.ProcAddress)
	if err != nil {
		return nil, err
	}
	automatic, err := defaultQuality(device)
	if err != nil {
		return nil, err
	}
	scene.shadowSizes = shadowSizes{defaultQuality: automatic, maxTexture: device.MaxTexture}
	scene.baker.Enable(&scene.meshes, device.MaxTexture)
	r := &Renderer{
		scene:    scene,
		context:  context,
		device:   device,
		programs: map[variant]*program{},
		screen:   screen{device: device},
		store:    newStore(device, &scene.baker),
	}
	r.store.deletePrograms = r.deletePrograms
	r.recorder.resources = &r.store
	r.recorder.poseOf = scene.meshes.Pose
	r.pass = &r.recorder.pass
	return r, nil
}

// Driver returns the name that the driver gives itself.
func (r *Renderer) Driver() string { return r.device.Renderer }

// Objects counts the renderer's OpenGL objects, to watch for leaks.
func (r *Renderer) Objects() int { return r.device.Objects }

// Finish waits until the last frame has been drawn, and returns the driver's error, if it has one.
func (r *Renderer) Finish() error {
	r.context.Activate()
	r.device.Finish()
	return r.device.Err()
}

// Screenshot returns the last frame.
func (r *Renderer) Screenshot() (*image.RGBA, error) {
	r.context.Activate()
	return r.screen.read()
}

// followScene frees the meshes that the last Commit retired, and notes those that it added.
func (r *Renderer) followScene() {
	for _, m := range r.scene.meshes.Retired {
		r.store.release(m)
	}
	r.warmUp.noteAdded(r.scene.meshes.Added)
	r.preloader.noteChanges(&r.scene.meshes)
}

// beginFrame takes in what all of a frame's passes share.
func (r *Renderer) beginFrame(frame *Frame) {
	r.pass.quality = r.chooseQuality(frame.Settings)
	r.seconds = r.scene.meshes.Seconds
	r.recorder.objects = r.scene.meshes.Objects
	r.recorder.tints = r.scene.tints
	r.recorder.giantSize = r.scene.meshes.GiantSize()
	r.pass.additive = frame.Settings.Additive
	r.wireframe = frame.Settings.Wireframe
	r.setEnvironment(frame)
}
