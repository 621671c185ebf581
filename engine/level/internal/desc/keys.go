package desc

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Pair is one key=value. Keys are in lower case.
type Pair struct{ Key, Value string }

// Keys reads the options of a statement or an entity. A method returns its
// fallback for a key that is absent or wrong, and Err says what was wrong.
type Keys struct {
	Pairs []Pair

	asked []string
	err   error
}

// ParseKeys reads words of the form key=value.
func ParseKeys(words []string) (k Keys) {
	const maxCompared = 256 // without a limit, looking for repeats in a huge line would be quadratic
	for _, word := range words {
		key, value, ok := strings.Cut(word, "=")
		key = strings.ToLower(key)
		compared := k.Pairs[:min(len(k.Pairs), maxCompared)]
		switch {
		case !ok || key == "":
			k.Failf("%s is not key=value. A list is written 1,2,3, and a value with spaces is quoted", text.Quote(word))
		case slices.ContainsFunc(compared, func(p Pair) bool { return p.Key == key }):
			k.Failf("%s= is given twice", key)
		}
		k.Pairs = append(k.Pairs, Pair{key, value})
	}
	return k
}

// Err returns the first thing that was wrong.
func (k *Keys) Err() error { return k.err }

// Failf records what is wrong, unless something already is.
func (k *Keys) Failf(format string, args ...any) {
	if k.err == nil {
		k.err = fmt.Errorf(format, args...)
	}
}

// Unasked returns an error if there is a key that no method was asked about.
func (k *Keys) Unasked() error {
	for _, p := range k.Pairs {
		if !slices.Contains(k.asked, p.Key) {
			return fmt.Errorf("there is no option %s%s", text.Quote(p.Key), text.Suggest(p.Key, k.asked))
		}
	}
	return nil
}

func (k *Keys) lookUp(key string) (string, bool) {
	k.asked = append(k.asked, key)
	for _, p := range k.Pairs {
		if p.Key == key {
			return p.Value, true
		}
	}
	return "", false
}

// Has reports whether the key is given.
func (k *Keys) Has(key string) bool {
	_, ok := k.lookUp(key)
	return ok
}

// Require records an error for each of the keys that is not given.
func (k *Keys) Require(keys ...string) {
	for _, key := range keys {
		if !k.Has(key) {
			k.Failf("%s= is missing", key)
		}
	}
}

// Text returns a value as it stands.
func (k *Keys) Text(key, fallback string) string {
	if value, ok := k.lookUp(key); ok {
		return value
	}
	return fallback
}

// Numbers returns a key's list of one of the allowed lengths, or nil.
func Numbers(k *Keys, key string, lengths ...int) []float64 {
	value, ok := k.lookUp(key)
	if !ok {
		return nil
	}
	words := strings.Fields(strings.ReplaceAll(value, ",", " "))
	list, err := text.List(strings.Join(words, ","))
	switch {
	case err != nil:
		k.Failf("%s=: %w", key, err)
	case !slices.Contains(lengths, len(list)):
		wanted := Plural(lengths[len(lengths)-1], "number")
		k.Failf("%s= takes %s, not %d. Numbers here use a decimal point", key, wanted, len(list))
	case CheckCoordinates(list) != nil:
		k.Failf("%s=: %w", key, CheckCoordinates(list))
	default:
		return list
	}
	return nil
}

// Number returns a number.
func (k *Keys) Number(key string, fallback float64) float64 {
	return k.Within(key, fallback, math.Inf(-1), math.Inf(1))
}

// Within returns a number that must lie between low and high.
func (k *Keys) Within(key string, fallback, low, high float64) float64 {
	list := Numbers(k, key, 1)
	if list == nil {
		return fallback
	}
	if list[0] < low || list[0] > high {
		k.Failf("%s= must be from %g to %g, not %g", key, low, high, list[0])
		return fallback
	}
	return list[0]
}

// Positive returns a number that must be above zero.
func (k *Keys) Positive(key string, fallback float64) float64 {
	return k.Within(key, fallback, 1/MaxCoordinate, MaxCoordinate)
}

// Vec returns a point or a direction, written x,y,z.
func (k *Keys) Vec(key string, fallback mgl64.Vec3) mgl64.Vec3 {
	if list := Numbers(k, key, 3); list != nil {
		return mgl64.Vec3(list)
	}
	return fallback
}

// Color returns a colour, written r,g,b from 0 to 1.
func (k *Keys) Color(key string, fallback mesh.RGB) mesh.RGB {
	list := Numbers(k, key, 3)
	if list == nil {
		return fallback
	}
	color, err := ToColor(list)
	if err != nil {
		k.Failf("%s=: %w", key, err)
	}
	return color
}

// Flag returns a value written yes or no.
func (k *Keys) Flag(key string, fallback bool) bool {
	value, ok := k.lookUp(key)
	switch strings.ToLower(value) {
	case "yes", "true", "1":
		return true
	case "no", "false", "0":
		return false
	}
	if ok {
		k.Failf("%s= takes yes or no, not %s", key, text.Quote(value))
	}
	return fallback
}

// ToColor makes a colour of three numbers, which must be from 0 to 1.
func ToColor(list []float64) (mesh.RGB, error) {
	if slices.Min(list) < 0 || slices.Max(list) > 1 {
		const message = "the parts of a colour go from 0 to 1, and %g,%g,%g does not. Divide by 255"
		return mesh.RGB{}, fmt.Errorf(message, list[0], list[1], list[2])
	}
	return mesh.RGB{float32(list[0]), float32(list[1]), float32(list[2])}, nil
}
