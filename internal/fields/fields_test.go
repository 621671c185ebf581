package fields_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/warren/warren/engine/ecs"
	"github.com/warren/warren/internal/fields"
)

type inner struct {
	Depth float32
	Owner ecs.Entity
}

type sample struct {
	inner
	Count   int
	Label   string `json:"label,omitempty"`
	Nested  struct{ A, B float64 }
	Pair    [2]ecs.Entity
	List    []inner
	Table   map[ecs.Entity][]uint8
	Maybe   *inner
	Vector  [2]float64
	Scratch int `json:"-"`
}

var samples = rapid.Custom(func(t *rapid.T) sample {
	entity := rapid.Map(rapid.Uint64Range(0, 3), func(n uint64) ecs.Entity { return ecs.Entity(n) })
	part := rapid.Custom(func(t *rapid.T) inner {
		return inner{rapid.Float32Range(-1, 1).Draw(t, "depth"), entity.Draw(t, "owner")}
	})
	s := sample{
		inner: part.Draw(t, "inner"),
		Count: rapid.IntRange(0, 1).Draw(t, "count"),
		Label: rapid.SampledFrom([]string{"", "a", `"é"`}).Draw(t, "label"),
		Pair:  [2]ecs.Entity{entity.Draw(t, "first"), entity.Draw(t, "second")},
		List:  rapid.SliceOfN(part, 0, 2).Draw(t, "list"),
		Table: rapid.MapOfN(entity, rapid.SliceOfN(rapid.Uint8(), 0, 2), 0, 2).Draw(t, "table"),
		Maybe: rapid.Ptr(part, true).Draw(t, "maybe"),
	}
	s.Nested.A = rapid.SampledFrom([]float64{0, 0.1, math.Inf(-1)}).Draw(t, "a")
	s.Vector[1] = rapid.SampledFrom([]float64{0, 2, math.Inf(1)}).Draw(t, "y")
	s.Nested.B = rapid.Float64Range(-1e9, 1e9).Draw(t, "b")
	return s
})

func valueOf[T any](v *T) reflect.Value { return reflect.ValueOf(v).Elem() }

func TestChangesTurnTheBaselineIntoTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, got := samples.Draw(t, "value"), samples.Draw(t, "baseline")
		data, err := fields.EncodeChanges(valueOf(&want), valueOf(&got))
		if data != nil {
			err = errors.Join(fields.Decoder{Rename: fields.Same}.Decode(data, valueOf(&got))...)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gives %+v and %v, want %+v", data, got, err, want)
		}
	})
}

func TestOnlyChangedFieldsAreWritten(t *testing.T) {
	baseline := sample{Count: 1, List: []inner{{Depth: 2}}}
	value := fields.Copy(valueOf(&baseline), fields.Same).Interface().(sample)
	value.Nested.B = 5
	value.List[0].Depth = 3
	value.Scratch = 9
	got, _ := fields.EncodeChanges(valueOf(&value), valueOf(&baseline))
	if want := `{"List":[{"Depth":3,"Owner":0}],"Nested":{"B":5}}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEntitiesThatAreReadAreRenamedAndNoOthers(t *testing.T) {
	got := sample{Owner: 1, Scratch: 9}
	decoder := fields.Decoder{Rename: func(e ecs.Entity) ecs.Entity { return e + 10 }}
	decoder.Decode([]byte(`{"Pair":[0,2],"Table":{"3":null},"Maybe":{"Owner":4}}`), valueOf(&got))
	want := sample{
		Owner: 1, Scratch: 9,
		Pair: [2]ecs.Entity{0, 12}, Table: map[ecs.Entity][]uint8{13: nil}, Maybe: &inner{Owner: 14},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhatCannotBeReadIsNamedAndTheRestIsRead(t *testing.T) {
	got := sample{Count: 7}
	data := `{"Count":"many","Gone":1,"label":"x","List":[{"Depth":1,"Old":2}]}`
	failures := errors.Join(fields.Decoder{Rename: fields.Same}.Decode([]byte(data), valueOf(&got))...)
	for _, name := range []string{"Count", "Gone", "Old"} {
		if failures == nil || !strings.Contains(failures.Error(), name) {
			t.Errorf("got the failures %v, want one about %s", failures, name)
		}
	}
	if want := (sample{Count: 7, Label: "x", List: []inner{{Depth: 1}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhatEncodingJSONWroteIsReadWhole(t *testing.T) {
	want := sample{Depth: 2, Count: 1}
	data, _ := json.Marshal(want)
	got := sample{Label: "left out, since it was empty"}
	fields.Decoder{Rename: fields.Same, Marshaled: true}.Decode(data, valueOf(&got))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

type ring struct{ Next *ring }

func TestACopyOfACycleIsACycle(t *testing.T) {
	original := &ring{}
	original.Next = original
	got := fields.Copy(valueOf(&original), fields.Same).Interface().(*ring)
	if got == original || got.Next != got {
		t.Errorf("got %p leading to %p, want a new ring that leads to itself", got, got.Next)
	}
}

func TestACopySharesNothingWithATypeThatMarshalsItself(t *testing.T) {
	original := big.NewInt(5)
	copied := fields.Copy(valueOf(original), fields.Same)
	original.Add(original, original)
	if got := copied.Addr().Interface().(*big.Int).Int64(); got != 5 {
		t.Errorf("got %d, want 5", got)
	}
}

type writeOnly int

func (writeOnly) MarshalText() ([]byte, error) { return nil, nil }

func TestTypesThatWouldLoseSomethingAreRefused(t *testing.T) {
	type shadowed struct {
		inner
		Depth int
	}
	type stamped struct {
		time.Time
		Gold int
	}
	for kind, want := range map[reflect.Type]string{
		reflect.TypeFor[stamped]():                         "embeds time.Time",
		reflect.TypeFor[struct{ health int }]():            "health",
		reflect.TypeFor[struct{ Act func() }]():            "Act",
		reflect.TypeFor[struct{ Items []error }]():         "Items",
		reflect.TypeFor[struct{ Target *ecs.Entry }]():     "ecs.Entity",
		reflect.TypeFor[map[[2]int]bool]():                 "keys",
		reflect.TypeFor[[]struct{ Wake chan struct{} }]():  "Wake",
		reflect.TypeFor[struct{ Mood writeOnly }]():        "unmarshaled",
		reflect.TypeFor[map[string]*struct{ n float64 }](): "field n",
		reflect.TypeFor[shadowed]():                        "two fields",
	} {
		if err := fields.Check(kind); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want an error with %q", kind, err, want)
		}
	}
}

func TestPlainDataIsAccepted(t *testing.T) {
	type cached struct {
		When time.Time
		Act  func() `json:"-"`
	}
	for _, kind := range []reflect.Type{
		reflect.TypeFor[sample](), reflect.TypeFor[ring](), reflect.TypeFor[cached](), reflect.TypeFor[ecs.Tag](),
	} {
		if err := fields.Check(kind); err != nil {
			t.Errorf("%v: got %v, want no error", kind, err)
		}
	}
}
