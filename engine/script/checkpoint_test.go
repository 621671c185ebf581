package script

import (
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

func TestACheckpointMatchesItselfAfterBeingWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.Float64Range(-1e7, 1e7)
		angle := rapid.Float64Range(-180, 180)
		want := Checkpoint{
			Feet: mgl64.Vec3{place.Draw(t, "x"), place.Draw(t, "y"), place.Draw(t, "z")},
			Yaw:  angle.Draw(t, "yaw"), Pitch: angle.Draw(t, "pitch"),
		}
		got, problems := Load(file(Step{Ticks: 1, End: &want}.String()), "in")
		if problems != nil || got[0].End == nil || !got[0].End.Matches(want) {
			t.Fatalf("got %v, %v; want %v", got, problems, want)
		}
	})
}

func TestCheckpointsMatchButForRounding(t *testing.T) {
	here := Checkpoint{Feet: mgl64.Vec3{1, 2, 3}, Yaw: 180}
	for other, want := range map[Checkpoint]bool{
		{mgl64.Vec3{1 + 1e-12, 2, 3}, Look{Yaw: 180}}:      true,
		{mgl64.Vec3{1, 2, 3}, Look{Yaw: -180 + 1e-12}}:     true,
		{mgl64.Vec3{1, 2.001, 3}, Look{Yaw: 180}}:          false,
		{mgl64.Vec3{1, 2, 3}, Look{Yaw: 179.999}}:          false,
		{mgl64.Vec3{1, 2, 3}, Look{Yaw: 180, Pitch: 1e-3}}: false,
		{mgl64.Vec3{math.NaN(), 2, 3}, Look{Yaw: 180}}:     false,
	} {
		if got := here.Matches(other); got != want {
			t.Errorf("%v matches %v: got %v, want %v", here, other, got, want)
		}
	}
}

func TestALineWhoseCheckIsCutOffStillPlays(t *testing.T) {
	got, problems := Load(file("5 jump // check feet=1,2"), "in")
	if len(got) != 1 || got[0].String() != "5 jump" || !strings.Contains(problems.Error(), "in:1: warning") {
		t.Errorf("got %v, %v; want the step and a warning", got, problems)
	}
}

func TestACheckIsReadWithAnySpacing(t *testing.T) {
	const want = "5 // check feet=1,2,3 facing=4,5"
	got, problems := Load(file("5\t//  check\u00a0feet=1,2,3\tfacing=4,5 \r\n"), "in")
	if problems != nil || got[0].String() != want {
		t.Errorf("got %v, %v; want %q", got, problems, want)
	}
}
