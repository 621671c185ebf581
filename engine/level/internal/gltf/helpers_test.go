package gltf_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/warren/warren/engine/level"
	"github.com/warren/warren/engine/level/internal/leveltest"
	"github.com/warren/warren/engine/mesh"
)

// model is a glTF file that is being put together: its top-level members, as JSON.
type model struct {
	members          map[string]jsontext.Value
	views, accessors []string
	data             []byte
}

// triangle returns a model with one triangle of area 2. Accessor 0 is its positions, and accessor 1 its UVs.
func triangle() *model {
	m := &model{members: map[string]jsontext.Value{}}
	m.add("VEC3", []float32{0, 0, 0, 2, 0, 0, 0, 2, 0})
	m.add("VEC2", []float32{0, 0, 1, 0, 0, 1})
	m.set("asset", `{"version":"2.0"}`)
	m.set("nodes", `[{"mesh":0}]`)
	return m.primitive(`"attributes":{"POSITION":0}`)
}

func (m *model) set(member, value string) *model {
	m.members[member] = jsontext.Value(value)
	return m
}

// primitive gives the model one mesh, of one primitive with those members.
func (m *model) primitive(members string) *model {
	return m.set("meshes", `[{"name":"shape","primitives":[{`+members+`}]}]`)
}

// material gives the triangle a material with those members.
func (m *model) material(members string) *model {
	m.primitive(`"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0`)
	return m.set("materials", "[{"+members+"}]")
}

// picture gives the model texture 0.
func (m *model) picture(file string) *model {
	m.set("images", fmt.Sprintf(`[{"uri":%q}]`, dataURI([]byte(file))))
	return m.set("textures", `[{"source":0}]`)
}

// view adds the next buffer view, which may have more members.
func (m *model) view(data []byte, members string) *model {
	m.views = append(m.views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d%s}`, len(m.data), len(data), members))
	m.data = append(m.data, data...)
	return m
}

// accessor adds the next accessor, with those members.
func (m *model) accessor(members string) *model {
	m.accessors = append(m.accessors, "{"+members+"}")
	return m
}

type component interface {
	int8 | uint8 | int16 | uint16 | uint32 | float32
}

func bytesOf[T component](values ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

// add adds the next accessor, in a view of its own.
func (m *model) add[T component](elementType string, values []T, members ...string) *model {
	componentTypes := map[string]int{"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
	widths := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
	members = append(members, fmt.Sprintf(`"bufferView":%d,"type":%q,"componentType":%d,"count":%d`,
		len(m.views), elementType, componentTypes[fmt.Sprintf("%T", values[0])], len(values)/widths[elementType]))
	return m.view(bytesOf(values...), "").accessor(strings.Join(members, ","))
}

const normalized = `"normalized":true`

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

// withBuffer returns the JSON, with a buffer at a URI.
func (m *model) withBuffer(uri string) string {
	m.set("buffers", fmt.Sprintf(`[{"byteLength":%d,"uri":%q}]`, len(m.data), uri))
	m.set("bufferViews", "["+strings.Join(m.views, ",")+"]")
	m.set("accessors", "["+strings.Join(m.accessors, ",")+"]")
	text, err := json.Marshal(m.members, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (m *model) gltf() string { return m.withBuffer(dataURI(m.data)) }

func (m *model) glb() string {
	chunk := func(kind, data string) string { return leveltest.LittleEndian(uint32(len(data))) + kind + data }
	chunks := chunk("JSON", m.withBuffer("")) + chunk("BIN\x00", string(m.data))
	return "glTF" + leveltest.LittleEndian(2, uint32(12+len(chunks))) + chunks
}

// load loads the model, which must have no problem at all.
func (m *model) load(t *testing.T) *level.Level {
	t.Helper()
	return leveltest.LoadClean(t, "a.glb", m.glb())
}

func (m *model) firstMesh(t *testing.T) *mesh.Mesh {
	t.Helper()
	return m.load(t).Roots[0].Sectors[0].Mesh
}

func sectorNamed(t *testing.T, l *level.Level, name string) *level.Sector {
	t.Helper()
	for _, s := range l.Roots[0].Sectors {
		if s.Name == name {
			return s
		}
	}
	t.Fatalf("there is no sector %q", name)
	return nil
}

func lightsOf(l *level.Level) (lights []level.Light) {
	for _, s := range l.Roots[0].Sectors {
		lights = append(lights, s.Lights...)
	}
	return lights
}

// pointAt returns the index of the point at a place in the plane z = 0.
func pointAt(t *testing.T, m *mesh.Mesh, x, y float32) int {
	t.Helper()
	for i, p := range m.Points {
		if p.Position == [3]float32{x, y, 0} {
			return i
		}
	}
	t.Fatalf("there is no point at %v, %v among %v", x, y, m.Points)
	return 0
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantNear[T float32 | float64](t *testing.T, what string, got, want T) {
	t.Helper()
	const tolerance = 1e-4
	isNear := math.Abs(float64(got-want)) <= tolerance*max(1, math.Abs(float64(want)))
	if !isNear {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// wantProblem checks that a file has one problem, which says each of some things.
func wantProblem(t *testing.T, l *level.Level, severity string, phrases ...string) {
	t.Helper()
	if len(l.Problems) != 1 || string(l.Problems[0].Severity) != severity {
		t.Fatalf("got the problems [%v], want one %s", l.Problems, severity)
	}
	for _, phrase := range phrases {
		if !strings.Contains(l.Problems[0].String(), phrase) {
			t.Errorf("got the message %q, want it to say %q", l.Problems[0], phrase)
		}
	}
}
