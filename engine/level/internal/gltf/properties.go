package gltf

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/warren/warren/engine/level/internal/desc"
)

// properties are a node's custom properties, spelt as the keys and values of a sector file.
type properties map[string]string

// readProperties takes from a node's extras whatever a sector file could say. Extras may hold anything,
// and add-ons keep their own settings there, so the rest is no mistake.
func readProperties(extras jsontext.Value) properties {
	var members map[string]jsontext.Value
	if extras.Kind() != '{' || json.Unmarshal(extras, &members, lenient) != nil {
		return nil
	}
	result := properties{}
	for _, key := range slices.Sorted(maps.Keys(members)) { // two keys may differ only in case
		value, ok := formatValue(members[key])
		if ok && key != "" {
			result[strings.ToLower(strings.TrimSpace(key))] = value
		}
	}
	return result
}

// formatValue writes a string, a boolean, a number or a list of numbers as a sector file would.
func formatValue(value jsontext.Value) (formatted string, ok bool) {
	switch value.Kind() {
	case 't':
		return "yes", true
	case 'f':
		return "no", true
	case '"':
		err := json.Unmarshal(value, &formatted, lenient)
		return strings.TrimSpace(formatted), err == nil
	case '0':
		var number float64
		err := json.Unmarshal(value, &number)
		return formatNumbers(number), err == nil
	case '[':
		var numbers []float64
		err := json.Unmarshal(value, &numbers)
		return formatNumbers(numbers...), err == nil && len(numbers) > 0
	}
	return "", false
}

func formatNumbers(numbers ...float64) string {
	words := make([]string, len(numbers))
	for i, number := range numbers {
		words[i] = strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strings.Join(words, ",")
}

func (p properties) class() string { return strings.ToLower(p["class"]) }

// flag returns a property that says yes or no.
func (p properties) flag(key string, fallback bool) bool {
	value, ok := p[key]
	if !ok {
		return fallback
	}
	keys := desc.Keys{Pairs: []desc.Pair{{Key: key, Value: value}}}
	return keys.Flag(key, fallback)
}

// keys returns the properties that are for a class to read, in order of name.
func (p properties) keys() (keys desc.Keys) {
	for _, key := range slices.Sorted(maps.Keys(p)) {
		if key != "class" && key != "solid" && key != "visible" {
			keys.Pairs = append(keys.Pairs, desc.Pair{Key: key, Value: p[key]})
		}
	}
	return keys
}

// presence says whether a mesh collides and whether it is drawn.
type presence struct{ solid, visible bool }

func (inherited presence) changedBy(own properties) presence {
	return presence{solid: own.flag("solid", inherited.solid), visible: own.flag("visible", inherited.visible)}
}

// checkPresence returns an error if solid or visible says neither yes nor no.
func (p properties) checkPresence() error {
	var keys desc.Keys
	for _, key := range [...]string{"solid", "visible"} {
		if value, ok := p[key]; ok {
			keys.Pairs = append(keys.Pairs, desc.Pair{Key: key, Value: value})
			keys.Flag(key, true)
		}
	}
	return keys.Err()
}
