package script

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/text"
)

// Pose places an eye.
type Pose struct {
	Eye mgl64.Vec3
	Look
}

// ParsePose reads "x y z yaw pitch".
func ParsePose(line string) (Pose, error) {
	return parsePose(strings.FieldsFunc(line, func(r rune) bool { return text.IsBlank(r) || r == ';' }))
}

func parsePose(words []string) (Pose, error) {
	for i := range words {
		words[i] = strings.Trim(words[i], ",")
	}
	n, rest, err := text.Numbers(words)
	switch {
	case err != nil:
		return Pose{}, err
	case len(n) != 5 || len(rest) > 0:
		return Pose{}, fmt.Errorf("a pose is five numbers, x y z yaw pitch, not %s", text.Quote(strings.Join(words, " ")))
	case slices.Max(n) > 1e7 || slices.Min(n) < -1e7:
		return Pose{}, fmt.Errorf("%s is past the limit of 1e7", text.Quote(strings.Join(words, " ")))
	}
	return Pose{mgl64.Vec3(n[:3]), Look{n[3], n[4]}}, nil
}

// LoadPath reads a pose from each line. They can be used unless the problems hold an error.
func LoadPath(fsys fs.FS, name string) (poses []Pose, problems text.Problems) {
	problems = eachLine(fsys, name, func(_ *text.Scanner, words []string) error {
		pose, err := parsePose(words)
		poses = append(poses, pose)
		return err
	})
	if len(poses) == 0 && problems.Err() == nil {
		const message = "there is no pose: write x y z yaw pitch on each line"
		problems = append(problems, text.Place{File: name}.Problem(text.Error, message))
	}
	return poses, problems
}
