package meshopt

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
)

// sample is made-up data as meshoptimizer 1.3 packs it, and what that library unpacks it to.
type sample struct {
	Name         string
	Layout       Layout
	Packed, Want []byte
}

func samples(t testing.TB) (all []sample) {
	data, err := os.ReadFile("testdata/samples.json")
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil || len(all) == 0 {
		t.Fatalf("got %d samples and the error %v", len(all), err)
	}
	return all
}

func TestDecodeAgreesWithMeshoptimizer(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.Name, func(t *testing.T) {
			got, err := Decode(s.Packed, s.Layout)
			if err != nil || len(got) != len(s.Want) {
				t.Fatalf("got %d bytes and the error %v, want %d and none", len(got), err, len(s.Want))
			}
			if slices.Contains([]string{"OCTAHEDRAL", "QUATERNION", "COLOR"}, s.Layout.Filter) {
				wantWithinOne(t, got, s.Want, s.Layout.Stride)
			} else if !slices.Equal(got, s.Want) {
				t.Errorf("got %.200x, want %.200x", got, s.Want)
			}
		})
	}
}

// wantWithinOne allows for rounding, as the specification does for filters.
func wantWithinOne(t *testing.T, got, want []byte, stride int) {
	for at := 0; at < len(got); at += stride {
		for i := range 4 {
			a := element(got[at:][:stride]).unsigned(i)
			b := element(want[at:][:stride]).unsigned(i)
			if a < b-1 || a > b+1 {
				t.Fatalf("component %d of element %d: got %d, want %d", i, at/stride, a, b)
			}
		}
	}
}

func TestDataThatIsCutOffIsRefused(t *testing.T) {
	for _, s := range samples(t) {
		for _, length := range []int{0, 1, len(s.Packed) / 4} {
			if _, err := Decode(s.Packed[:length], s.Layout); err == nil {
				t.Errorf("%s: got no error for %d of its %d bytes", s.Name, length, len(s.Packed))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.Packed, s.Layout.Mode, s.Layout.Filter, uint16(s.Layout.Count), uint8(s.Layout.Stride))
	}
	f.Fuzz(func(t *testing.T, data []byte, mode, filter string, count uint16, stride uint8) {
		got, err := Decode(data, Layout{Mode: mode, Filter: filter, Count: int(count), Stride: int(stride)})
		if want := int(count) * int(stride); err == nil && len(got) != want {
			t.Errorf("got %d bytes, want %d", len(got), want)
		}
	})
}
