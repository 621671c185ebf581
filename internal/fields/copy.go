package fields

import (
	"encoding/json"
	"reflect"

	"github.com/warren/warren/engine/ecs"
)

// Rename maps an entity reference to the one that a copy is to hold. It is never called with ecs.Null.
type Rename func(ecs.Entity) ecs.Entity

// Same is the Rename that changes nothing.
func Same(e ecs.Entity) ecs.Entity { return e }

// Visitor returns a Rename that changes nothing, but calls visit.
func Visitor(visit func(ecs.Entity)) Rename {
	return func(e ecs.Entity) ecs.Entity {
		visit(e)
		return e
	}
}

// VisitEntities calls visit for each entity in a value's saved fields, other than ecs.Null.
func VisitEntities(value reflect.Value, visit func(ecs.Entity)) { Copy(value, Visitor(visit)) }

// Copy returns a copy of a value whose type passes Check. Its saved fields share
// nothing with the original, and the entities in them are renamed.
func Copy(value reflect.Value, rename Rename) reflect.Value {
	c := copier{rename: rename, deep: true}
	return c.copyOf(value)
}

// ShallowCopy is Copy for a value of any type. It renames the entities in
// exported fields, but shares whatever lies behind a pointer.
func ShallowCopy(value reflect.Value, rename Rename) reflect.Value {
	c := copier{rename: rename}
	return c.copyOf(value)
}

type copier struct {
	rename Rename
	deep   bool
	// pointers holds the copy of each pointer's target, so that copying a cycle terminates.
	pointers map[pointer]reflect.Value
}

type pointer struct {
	address uintptr
	target  reflect.Type
}

func (c *copier) copyOf(value reflect.Value) reflect.Value {
	result := reflect.New(value.Type()).Elem()
	result.Set(value)
	c.unshare(result)
	return result
}

// unshare turns a copy made by assignment into one that shares nothing with the original, in place.
func (c *copier) unshare(v reflect.Value) {
	l := layoutOf(v.Type())
	switch {
	case l.flat:
	case v.Type() == entityType:
		if e := ecs.Entity(v.Uint()); e != ecs.Null {
			v.SetUint(uint64(c.rename(e)))
		}
	case l.opaque:
		c.unshareOpaque(v)
	case v.Kind() == reflect.Struct:
		for _, f := range l.fields {
			if f.IsExported() {
				c.unshare(v.FieldByIndex(f.Index))
			}
		}
	case v.Kind() == reflect.Array:
		c.unshareElements(v)
	case v.IsNil():
	case v.Kind() == reflect.Slice:
		c.unshareSlice(v)
	case v.Kind() == reflect.Map:
		c.unshareMap(v)
	case c.deep:
		c.unsharePointer(v)
	}
}

func (c *copier) unshareElements(v reflect.Value) {
	if layoutOf(v.Type().Elem()).flat {
		return
	}
	for i := range v.Len() {
		c.unshare(v.Index(i))
	}
}

func (c *copier) unshareSlice(v reflect.Value) {
	if !c.deep && layoutOf(v.Type().Elem()).flat {
		return
	}
	fresh := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
	reflect.Copy(fresh, v)
	c.unshareElements(fresh)
	v.Set(fresh)
}

func (c *copier) unshareMap(v reflect.Value) {
	fresh := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, value := range v.Seq2() {
		fresh.SetMapIndex(c.copyOf(key), c.copyOf(value))
	}
	v.Set(fresh)
}

func (c *copier) unsharePointer(v reflect.Value) {
	key := pointer{v.Pointer(), v.Type().Elem()}
	fresh, known := c.pointers[key]
	if !known {
		if c.pointers == nil {
			c.pointers = map[pointer]reflect.Value{}
		}
		fresh = reflect.New(key.target)
		c.pointers[key] = fresh
		fresh.Elem().Set(v.Elem())
		c.unshare(fresh.Elem())
	}
	v.Set(fresh)
}

// unshareOpaque copies a value through its own JSON form. If that fails the
// value stays shared, and saving it reports why.
func (c *copier) unshareOpaque(v reflect.Value) {
	if !c.deep {
		return
	}
	fresh := reflect.New(v.Type())
	data, err := json.Marshal(v.Addr().Interface())
	if err == nil && json.Unmarshal(data, fresh.Interface()) == nil {
		v.Set(fresh.Elem())
	}
}

// Assign sets a value's saved fields to those of another. It leaves alone the
// fields that are not saved, and those that are equal already.
func Assign(into, from reflect.Value) {
	l := layoutOf(into.Type())
	if !l.byField {
		if !Equal(into, from) {
			into.Set(from)
		}
		return
	}
	for _, f := range l.fields {
		Assign(into.FieldByIndex(f.Index), from.FieldByIndex(f.Index))
	}
}
