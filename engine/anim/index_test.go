package anim_test

import (
	"testing"

	"github.com/warren/warren/engine/anim"
)

func TestAClipIsFoundByTheNameAfterItsArmatures(t *testing.T) {
	model := anim.Model{Clips: []*anim.Clip{{Name: "Armature|Run"}, {Name: "Armature|Walk"}, {Name: "WALK"}}}
	for name, want := range map[string]string{"run": "Armature|Run", "walk": "WALK"} {
		if got, err := model.FindClip(name); err != nil || got.Name != want {
			t.Errorf("%s: got %v and the error %v, want %s", name, got, err, want)
		}
	}
}
