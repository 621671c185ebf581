package script

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/internal/text"
)

// Checkpoint is where the player stands and looks. Recordings carry them, so
// that a replay can tell when it has gone another way.
type Checkpoint struct {
	Feet mgl64.Vec3
	Look
}

const (
	// checkpointMark makes a checkpoint a comment to whatever wants only the input.
	checkpointMark = "// check feet="

	checkpointDecimals = 6

	// checkpointTolerance is in units and in degrees. It allows for the decimals
	// that are not written, and for builds that round differently.
	checkpointTolerance = 1e-5
)

// Matches reports whether two checkpoints are the same but for rounding.
func (c Checkpoint) Matches(other Checkpoint) bool {
	distance := c.Feet.Sub(other.Feet).Len()
	yaw := math.Remainder(c.Yaw-other.Yaw, 360)
	pitch := c.Pitch - other.Pitch
	return max(distance, math.Abs(yaw), math.Abs(pitch)) <= checkpointTolerance
}

// String reads "x,y,z facing=yaw,pitch".
func (c Checkpoint) String() string {
	return fmt.Sprintf("%s facing=%s", rounded(c.Feet[:]...), rounded(c.Yaw, c.Pitch))
}

func rounded(numbers ...float64) string {
	words := make([]string, len(numbers))
	for i, number := range numbers {
		word := strconv.FormatFloat(number, 'f', checkpointDecimals, 64)
		word = strings.TrimSuffix(strings.TrimRight(word, "0"), ".")
		if word == "-0" {
			word = "0"
		}
		words[i] = word
	}
	return strings.Join(words, ",")
}

// readCheckpoint returns the checkpoint that ends the scanner's line, or nil.
// One that is damaged, as by a recording being cut off, does not keep the input from playing.
func readCheckpoint(s *text.Scanner) *Checkpoint {
	if !bytes.Contains(s.Bytes(), []byte("//")) {
		return nil
	}
	evenlySpaced := strings.Join(strings.FieldsFunc(string(s.Bytes()), text.IsBlank), " ")
	_, comment, found := strings.Cut(evenlySpaced, checkpointMark)
	if !found {
		return nil
	}
	feetText, facingText, _ := strings.Cut(comment, " facing=")
	feet, feetErr := text.List(feetText)
	facing, facingErr := text.List(facingText)
	if feetErr != nil || facingErr != nil || len(feet) != 3 || len(facing) != 2 {
		s.Warnf("the check should be feet=x,y,z facing=yaw,pitch, so it is ignored")
		return nil
	}
	return &Checkpoint{Feet: mgl64.Vec3(feet), Yaw: facing[0], Pitch: facing[1]}
}
