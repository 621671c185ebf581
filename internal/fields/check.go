package fields

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/warren/warren/engine/ecs"
)

// Check returns an error if some part of a type's values would not come back
// from a save. A field tagged `json:"-"` is left out on purpose, and passes.
func Check(t reflect.Type) error {
	return checker{}.check(t)
}

// checker holds the types seen so far, so that checking a recursive type terminates.
type checker map[reflect.Type]bool

func (seen checker) check(t reflect.Type) error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	if marshals(t) {
		if !unmarshals(t) {
			return fmt.Errorf("%v can be marshaled but not unmarshaled", t)
		}
		return checkEmbeddedMarshaler(t)
	}
	switch t.Kind() {
	case reflect.Struct:
		return seen.checkStruct(t)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		if t == reflect.TypeFor[*ecs.Entry]() {
			return errors.New("an *ecs.Entry cannot be saved, but an ecs.Entity can")
		}
		return seen.check(t.Elem())
	case reflect.Map:
		if !isMapKey(t.Key()) {
			return fmt.Errorf("the keys of %v are neither strings nor integers", t)
		}
		return seen.check(t.Elem())
	case reflect.Func, reflect.Chan, reflect.Interface, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		return fmt.Errorf("a value of type %v cannot be saved", t)
	default:
		return nil
	}
}

func (seen checker) checkStruct(t reflect.Type) error {
	keys := map[string]bool{}
	for _, f := range layoutOf(t).fields {
		if !f.IsExported() {
			return fmt.Errorf("field %s of %v is not exported", f.Name, t)
		}
		if keys[f.key] {
			return fmt.Errorf("%v has two fields called %s", t, f.key)
		}
		keys[f.key] = true
		if err := seen.check(f.Type); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return nil
}

// checkEmbeddedMarshaler refuses a struct that embeds a type such as time.Time
// beside other fields. It takes over that type's methods, which write nothing else.
func checkEmbeddedMarshaler(t reflect.Type) error {
	if t.Kind() != reflect.Struct || t.NumField() < 2 {
		return nil
	}
	for f := range t.Fields() {
		if f.Anonymous && (marshals(f.Type) || f.Type.Kind() == reflect.Pointer && marshals(f.Type.Elem())) {
			return fmt.Errorf("%v embeds %v, which would be saved in place of the whole: give that field a name",
				t, f.Type)
		}
	}
	return nil
}

func isMapKey(t reflect.Type) bool {
	zero := reflect.Zero(t)
	return t.Kind() == reflect.String || zero.CanInt() || zero.CanUint() || marshals(t) && unmarshals(t)
}
