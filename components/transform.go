// Package components is the plain data that Warren's systems work on, and
// through which alone they meet: components, one-per-world resources, and
// events. Angles are in degrees, +Y is up, and yaw 0 looks along -Z.
package components

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/engine/geom"
)

// Transform places an entity. Write to it through Get, and read with Peek.
var Transform = ecs.NewTracked(At(mgl64.Vec3{}))

// WorldTransform is where an entity is in the world. The transform system keeps it up
// to date as a tick starts, around the Physics stage and in the Transform stage.
var WorldTransform = ecs.NewTracked(geom.Identity()).SetName("WorldTransform")

// PreviousTransform says where an entity was before it last moved.
var PreviousTransform = ecs.NewComponentType[PreviousTransformData]()

// PreviousTransformData is the start of an entity's last move. After a jump it is the end.
// When the clock is set, as by loading a game, every entity counts as having jumped.
type PreviousTransformData struct {
	From geom.Affine
	Tick int // in which it moved
}

// RenderTransform is where an entity is shown in this frame: between its places at the last two ticks.
var RenderTransform = ecs.NewTracked(geom.Identity()).SetName("RenderTransform")

// TransformData is a homogeneous matrix from an entity's space to its
// parent's. It may mirror, and scale each axis differently.
type TransformData struct {
	Matrix mgl64.Mat4 // the zero matrix counts as the identity
	// Parent is Null for the world. An entity is removed with its parent.
	Parent ecs.Entity
	// OnCamera makes Matrix relative to the eye of the parent's Camera, and not to the parent's origin. The entity
	// then turns and bobs with the view, as a held gun does, and is not solid. Without a Camera it means nothing.
	OnCamera bool
	// Jump shows this tick's change at once, and not as a movement. It clears itself.
	Jump bool
	// FlipY and FlipZ say that the scale along that axis is negative, which a matrix cannot tell from a half turn.
	// SetScaling and Scale set them. They change only how Matrix is split into a rotation and a scale.
	FlipY, FlipZ bool
}

// At returns a transform that only moves.
func At(position mgl64.Vec3) TransformData {
	return TransformData{Matrix: mgl64.Translate3D(position.Elem())}
}

// Affine returns the matrix in the form that package geom works with.
func (t *TransformData) Affine() geom.Affine {
	if t.Matrix[15] == 0 {
		return geom.Identity()
	}
	return geom.FromMat4(&t.Matrix)
}

// Position returns where the entity's origin is, in its parent's space.
func (t *TransformData) Position() mgl64.Vec3 { return mgl64.Vec3(t.Matrix[12:15]) }

// SetPosition moves the entity to a point of its parent's space.
func (t *TransformData) SetPosition(p mgl64.Vec3) {
	if t.Matrix[15] == 0 {
		t.Matrix = mgl64.Ident4()
	}
	t.Matrix[12], t.Matrix[13], t.Matrix[14] = p.Elem()
}

// Translate moves the entity along its parent's axes.
func (t *TransformData) Translate(by mgl64.Vec3) { t.SetPosition(t.Position().Add(by)) }

// Teleport is SetPosition, with no movement drawn on the way.
func (t *TransformData) Teleport(p mgl64.Vec3) {
	t.SetPosition(p)
	t.Jump = true
}

// Rotate turns the entity on the spot, right-handed, about an axis of its parent's space. A zero axis turns nothing.
func (t *TransformData) Rotate(degrees float64, axis mgl64.Vec3) {
	t.RotateAround(t.Position(), degrees, axis)
}

// RotateAround turns the entity about an axis through a point of its parent's space.
func (t *TransformData) RotateAround(pivot mgl64.Vec3, degrees float64, axis mgl64.Vec3) {
	matrix := geom.Rotation(degrees, geom.V(axis))
	turn := geom.FromMat4(&matrix)
	turn.Origin = geom.V(pivot)
	own := t.Affine()
	own.Origin = own.Origin.Sub(turn.Origin)
	own = turn.Mul(&own)
	t.Matrix = own.Mat4()
}

// Scale stretches the entity along its own axes. A negative factor mirrors it.
func (t *TransformData) Scale(x, y, z float64) {
	own := t.Affine()
	own.X, own.Y, own.Z = own.X.Mul(x), own.Y.Mul(y), own.Z.Mul(z)
	t.Matrix = own.Mat4()
	if y < 0 {
		t.FlipY = !t.FlipY
	}
	if z < 0 {
		t.FlipZ = !t.FlipZ
	}
}

// These end a walk up a hierarchy, which a cycle of parents would make endless.
const (
	maxDepth   = 1 << 20
	maxCameras = 16 // cameras that are each on another camera
)

// WorldOf returns the map from an entity's space to the world. Unlike WorldTransform it
// is worked out afresh, so it includes changes made a moment ago.
func WorldOf(e *ecs.Entry) geom.Affine { return worldOf(e, maxCameras) }

func worldOf(e *ecs.Entry, camerasLeft int) geom.Affine {
	world := geom.Identity()
	for depth := 0; depth < maxDepth && e.HasComponent(Transform); depth++ {
		t := Transform.Peek(e)
		local := t.Affine()
		world = local.Mul(&world)
		if !e.World.Valid(t.Parent) {
			break
		}
		e = e.World.Entry(t.Parent)
		if t.OnCamera && e.HasComponent(Camera) && camerasLeft > 0 {
			place := worldOf(e, camerasLeft-1)
			eye := Camera.Get(e).EyeAt(e, &place, EyeHeight(e))
			return eye.Mul(&world)
		}
	}
	return world
}

// toParentSpace converts a point of the world to the space that an entity's Transform is given in.
func toParentSpace(e *ecs.Entry, point mgl64.Vec3) mgl64.Vec3 {
	parent := Parent(e)
	if parent == nil {
		return point
	}
	if Transform.Peek(e).OnCamera && parent.HasComponent(Camera) {
		eye := Eye(parent)
		toEye := eye.Inverse()
		return toEye.Point(geom.V(point)).Mgl()
	}
	return ToLocal(parent, point)
}

// ToWorld converts a point from an entity's space.
func ToWorld(e *ecs.Entry, local mgl64.Vec3) mgl64.Vec3 {
	world := WorldOf(e)
	return world.Point(geom.V(local)).Mgl()
}

// ToLocal converts a point to an entity's space.
func ToLocal(e *ecs.Entry, point mgl64.Vec3) mgl64.Vec3 {
	world := WorldOf(e)
	back := world.Inverse()
	return back.Point(geom.V(point)).Mgl()
}

// Position returns where an entity's origin is in the world.
func Position(e *ecs.Entry) mgl64.Vec3 { return WorldOf(e).Position() }

// MoveTo puts an entity's origin at a point of the world, whatever its parent.
func MoveTo(e *ecs.Entry, point mgl64.Vec3) { Transform.Get(e).SetPosition(toParentSpace(e, point)) }

// Parent returns an entity's parent, or nil.
func Parent(e *ecs.Entry) *ecs.Entry {
	if e.HasComponent(Transform) && e.World.Valid(Transform.Peek(e).Parent) {
		return e.World.Entry(Transform.Peek(e).Parent)
	}
	return nil
}

// Within reports whether an entity is another, or lies below it.
func Within(e, ancestor *ecs.Entry) bool {
	for depth := 0; depth < maxDepth && e != nil && e != ancestor; depth++ {
		e = Parent(e)
	}
	return e == ancestor
}

// Describe names an entity for a message: by its Name, if it has one, and its number.
func Describe(e *ecs.Entry) string {
	switch {
	case e.HasComponent(Name) && Name.Peek(e).Name != "":
		return fmt.Sprintf("%q (%v)", Name.Peek(e).Name, e.Entity())
	case e.HasComponent(Player):
		return fmt.Sprintf("the player (%v)", e.Entity())
	}
	return e.Entity().String()
}
