package mesh_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/mesh"
)

func box(material *mesh.Material) *mesh.Mesh {
	var b mesh.Builder
	b.Box(material, mgl64.Vec3{}, mgl64.Vec3{1, 1, 1})
	return b.Mesh()
}

func panicOf(run func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	run()
	return ""
}

func TestAMeshNamesATextureThatCannotBeDrawn(t *testing.T) {
	for want, material := range map[string]*mesh.Material{
		"Material.Texture: the texture has no Frames": {Texture: &mesh.Texture{}},
		"Material.Texture: the texture's Frames[0]":   {Texture: &mesh.Texture{Frames: []*image.NRGBA{nil}}},
		"Material.Glow: the texture's Frames[0]":      {Glow: &mesh.Texture{Frames: []*image.NRGBA{{}}}},
	} {
		got := panicOf(func() { box(material) })
		if !strings.Contains(got, want) {
			t.Errorf("building: got %q, want %q", got, want)
		}
		got = panicOf(func() { box(mesh.Default()).Recolored(func(*mesh.Material) *mesh.Material { return material }) })
		if !strings.Contains(got, want) {
			t.Errorf("recoloring: got %q, want %q", got, want)
		}
	}
}
