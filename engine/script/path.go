package script

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/internal/text"
)

// Pose places an eye.
type Pose struct {
	Eye mgl64.Vec3
	Look
}

// maxPoseValue is the limit on the size of each number in a pose.
const maxPoseValue = 1e7

// ParsePose reads "x y z yaw pitch".
func ParsePose(line string) (Pose, error) {
	return parsePose(strings.FieldsFunc(line, func(r rune) bool { return text.IsBlank(r) || r == ';' }))
}

func parsePose(words []string) (Pose, error) {
	for i := range words {
		words[i] = strings.Trim(words[i], ",")
	}
	numbers, rest, err := text.Numbers(words)
	switch {
	case err != nil:
		return Pose{}, err
	case len(numbers) != 5 || len(rest) > 0:
		given := text.Quote(strings.Join(words, " "))
		return Pose{}, fmt.Errorf("a pose is five numbers, x y z yaw pitch, not %s", given)
	case slices.Max(numbers) > maxPoseValue || slices.Min(numbers) < -maxPoseValue:
		return Pose{}, fmt.Errorf("%s is past the limit of 1e7", text.Quote(strings.Join(words, " ")))
	}
	return Pose{Eye: mgl64.Vec3(numbers[:3]), Yaw: numbers[3], Pitch: numbers[4]}, nil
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
