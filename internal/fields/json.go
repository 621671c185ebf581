package fields

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Encode returns the JSON of an addressable value, with all its fields.
func Encode(value reflect.Value) (json.RawMessage, error) {
	return EncodeChanges(value, reflect.Value{})
}

// EncodeChanges is Encode for only those fields that differ from a baseline of
// the same type. It returns nil if none does.
func EncodeChanges(value, baseline reflect.Value) (json.RawMessage, error) {
	whole := !baseline.IsValid()
	if !whole && Equal(value, baseline) {
		return nil, nil
	}
	l := layoutOf(value.Type())
	if l.byElement {
		return encodeElements(value)
	}
	if !l.byField {
		return encodeLeaf(value)
	}
	changed := map[string]json.RawMessage{}
	for _, f := range l.fields {
		var before reflect.Value
		if !whole {
			before = baseline.FieldByIndex(f.Index)
		}
		data, err := EncodeChanges(value.FieldByIndex(f.Index), before)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		if data != nil {
			changed[f.key] = data
		}
	}
	return json.Marshal(changed)
}

func encodeElements(array reflect.Value) (json.RawMessage, error) {
	elements := make([]json.RawMessage, array.Len())
	for i := range elements {
		var err error
		elements[i], err = Encode(array.Index(i))
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(elements)
}

// Equal reports whether two addressable values have the same saved fields.
func Equal(a, b reflect.Value) bool {
	l := layoutOf(a.Type())
	if !l.byField {
		return reflect.DeepEqual(a.Addr().Interface(), b.Addr().Interface())
	}
	for _, f := range l.fields {
		if !Equal(a.FieldByIndex(f.Index), b.FieldByIndex(f.Index)) {
			return false
		}
	}
	return true
}

// encodeLeaf writes an infinite float or a NaN, which JSON lacks, as a string.
func encodeLeaf(value reflect.Value) (json.RawMessage, error) {
	if value.CanFloat() && (math.IsInf(value.Float(), 0) || math.IsNaN(value.Float())) {
		return json.Marshal(fmt.Sprint(value.Float()))
	}
	return json.Marshal(value.Addr().Interface())
}

// Decoder reads JSON into values. A field that the JSON does not mention keeps
// what it holds, and so does one that cannot be read.
type Decoder struct {
	// Rename is applied to the entities that are read, and not to those that are kept.
	Rename Rename
	// Marshaled says that encoding/json wrote the whole value, so that a field
	// tagged omitempty is zero where it is not mentioned.
	Marshaled bool
}

// Decode reads into an addressable value, and returns an error for each part that it had to pass over.
func (d Decoder) Decode(data json.RawMessage, into reflect.Value) []error {
	l := layoutOf(into.Type())
	if l.byElement {
		return d.decodeElements(data, into)
	}
	if !l.byField {
		if err := d.decodeLeaf(data, into); err != nil {
			return []error{err}
		}
		return nil
	}
	var parts map[string]json.RawMessage
	if json.Unmarshal(data, &parts) != nil {
		return []error{fmt.Errorf("what was saved is not a %v", into.Type())}
	}
	for _, f := range l.fields {
		if d.Marshaled && f.omitsEmpty {
			into.FieldByIndex(f.Index).SetZero()
		}
	}
	var failures []error
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		f, ok := l.find(key)
		if !ok {
			failures = append(failures, fmt.Errorf("there is no field %s any more", key))
			continue
		}
		for _, err := range d.Decode(parts[key], into.FieldByIndex(f.Index)) {
			failures = append(failures, fmt.Errorf("field %s: %w", f.Name, err))
		}
	}
	return failures
}

func (d Decoder) decodeElements(data json.RawMessage, array reflect.Value) (failures []error) {
	var elements []json.RawMessage
	if json.Unmarshal(data, &elements) != nil {
		return []error{fmt.Errorf("what was saved is not a %v", array.Type())}
	}
	if len(elements) > array.Len() {
		failures = append(failures,
			fmt.Errorf("%d elements were saved, and there is room for %d", len(elements), array.Len()))
	}
	for i := range min(len(elements), array.Len()) {
		failures = append(failures, d.Decode(elements[i], array.Index(i))...)
	}
	return failures
}

// find returns the field with a key, in other letter case if it must, as encoding/json does.
func (l *layout) find(key string) (field, bool) {
	i := slices.IndexFunc(l.fields, func(f field) bool { return f.key == key })
	if i < 0 {
		i = slices.IndexFunc(l.fields, func(f field) bool { return strings.EqualFold(f.key, key) })
	}
	if i < 0 {
		return field{}, false
	}
	return l.fields[i], true
}

func (d Decoder) decodeLeaf(data json.RawMessage, into reflect.Value) error {
	if number, ok := nonFinite(data); ok && into.CanFloat() {
		into.SetFloat(number)
		return nil
	}
	fresh := reflect.New(into.Type())
	if err := json.Unmarshal(data, fresh.Interface()); err != nil {
		return err
	}
	into.Set(Copy(fresh.Elem(), d.Rename))

	// Decode again, strictly, only to report any saved field that a nested struct no longer has.
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	return strict.Decode(fresh.Interface())
}

// nonFinite reads the strings that encodeLeaf writes.
func nonFinite(data json.RawMessage) (float64, bool) {
	if !slices.Contains([]string{`"+Inf"`, `"-Inf"`, `"NaN"`}, string(data)) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	return number, err == nil
}
