// Package fields saves Go values field by field, as JSON. It writes only what
// differs from a baseline, reads on top of what a value already holds, and
// follows the ecs.Entity references inside. Slices, maps and pointers are
// left to encoding/json whole, and so are types with their own JSON or text form.
package fields

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/warren/warren/engine/ecs"
)

// field is one of a struct's saved fields.
type field struct {
	reflect.StructField        // its Index leads through any embedded structs
	key                 string // its name in JSON
	omitsEmpty          bool   // encoding/json leaves it out when it is zero
}

// layout says how values of a type are saved and copied. It is computed once for each type.
type layout struct {
	fields []field // of a struct, less those tagged `json:"-"`
	// byField is set for a struct that is saved one field at a time.
	byField bool
	// byElement is set for an array. It is written whole, but its elements are treated as fields are.
	byElement bool
	// opaque is set for a type that has its own JSON or text form.
	opaque bool
	// flat is set if a plain assignment copies a value, with no entity in it.
	flat bool
}

var (
	layouts    sync.Map // from reflect.Type to *layout
	entityType = reflect.TypeFor[ecs.Entity]()
)

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{opaque: marshals(t), flat: isFlat(t)}
	l.byElement = t.Kind() == reflect.Array && !l.opaque
	if t.Kind() == reflect.Struct && !l.opaque {
		l.byField = true
		l.addFields(t, nil)
	}
	layouts.Store(t, l)
	return l
}

// addFields lists a struct's fields by the rules of encoding/json.
func (l *layout) addFields(t reflect.Type, path []int) {
	for f := range t.Fields() {
		tag := f.Tag.Get("json")
		if tag == "-" || f.Type.Size() == 0 {
			continue
		}
		key, optionList, _ := strings.Cut(tag, ",")
		options := strings.Split(optionList, ",")
		f.Index = slices.Concat(path, f.Index)
		embedded := f.Anonymous && key == ""
		if embedded && f.Type.Kind() == reflect.Struct {
			l.addFields(f.Type, f.Index)
			continue
		}
		if embedded && f.Type.Kind() == reflect.Pointer || slices.Contains(options, "string") {
			l.byField = false // only encoding/json knows how these are written
		}
		omitsEmpty := slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
		l.fields = append(l.fields, field{f, cmp.Or(key, f.Name), omitsEmpty})
	}
}

func isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return false
	case reflect.Array:
		return isFlat(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if !isFlat(f.Type) {
				return false
			}
		}
	}
	return t != entityType
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func marshals(t reflect.Type) bool {
	return implements[json.Marshaler](t) || implements[encoding.TextMarshaler](t)
}

func unmarshals(t reflect.Type) bool {
	return implements[json.Unmarshaler](t) || implements[encoding.TextUnmarshaler](t)
}
