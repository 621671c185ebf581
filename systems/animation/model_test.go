package animation_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
)

// object is a part of a glTF file.
type object = map[string]any

// gltfWriter collects the accessors of a file, each in a buffer of its own.
type gltfWriter struct{ buffers, views, accessors []object }

func (g *gltfWriter) add(data []byte, componentType, count int, kind string) int {
	index := len(g.accessors)
	uri := "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
	g.buffers = append(g.buffers, object{"uri": uri, "byteLength": len(data)})
	g.views = append(g.views, object{"buffer": index, "byteLength": len(data)})
	g.accessors = append(g.accessors, object{"bufferView": index, "componentType": componentType, "count": count, "type": kind})
	return index
}

const unsignedByteType, floatType = 5121, 5126

// floats adds an accessor whose elements have so many numbers.
func (g *gltfWriter) floats(width int, values ...float32) int {
	var data []byte
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	kind := fmt.Sprint("VEC", width)
	if width == 1 {
		kind = "SCALAR"
	}
	return g.add(data, floatType, len(values)/width, kind)
}

// slide returns a clip that moves a node from one place to another.
func (g *gltfWriter) slide(name string, seconds float32, node int, fromAndTo ...float32) object {
	return object{
		"name":     name,
		"samplers": []object{{"input": g.floats(1, 0, seconds), "output": g.floats(3, fromAndTo...)}},
		"channels": []object{{"sampler": 0, "target": object{"node": node, "path": "translation"}}},
	}
}

// robot returns a glTF file. Its skinned "body" is a triangle across the X axis that follows the joint "hips".
// Above that is the joint "hand", with a "sword". Apart from them stand a "lift" and, at x = 40, a "turret".
//
// The clip "walk" moves the hips 1 along X in a second, and a clip with the given name moves the hand
// from 1 to 2 above them in half a second. The clip "rise" takes the lift, which is a floor, up by 2 in 2 seconds.
func robot(handClip string) string {
	const hips, hand, sword, body, lift, turret = 0, 1, 2, 3, 4, 5
	var g gltfWriter
	upright := g.floats(3, 0, 0, -1, 0, 0, 1, 0, 2, 0)
	skinned := object{
		"POSITION":  upright,
		"JOINTS_0":  g.add(make([]byte, 12), unsignedByteType, 3, "VEC4"),
		"WEIGHTS_0": g.floats(4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
	}
	meshOf := func(attributes object) object { return object{"primitives": []object{{"attributes": attributes}}} }
	file := object{
		"asset":  object{"version": "2.0"},
		"scenes": []object{{"nodes": []int{hips, body, lift, turret}}},
		"nodes": []object{
			hips:   {"name": "hips", "children": []int{hand}},
			hand:   {"name": "hand", "translation": []int{0, 1, 0}, "children": []int{sword}},
			sword:  {"name": "sword", "translation": []int{0, 0, 5}, "mesh": 1},
			body:   {"name": "body", "mesh": 0, "skin": 0},
			lift:   {"name": "lift", "translation": []int{20, 0, 0}, "mesh": 2},
			turret: {"name": "turret", "translation": []int{40, 0, 0}, "mesh": 1},
		},
		"skins": []object{{"joints": []int{hips, hand}}},
		"meshes": []object{
			meshOf(skinned), meshOf(object{"POSITION": upright}),
			meshOf(object{"POSITION": g.floats(3, -4, 0, 4, 4, 0, 4, 0, 0, -4)}),
		},
		"animations": []object{
			g.slide("walk", 1, hips, 0, 0, 0, 1, 0, 0),
			g.slide(handClip, 0.5, hand, 0, 1, 0, 0, 2, 0),
			g.slide("rise", 2, lift, 20, 0, 0, 20, 2, 0),
		},
	}
	file["buffers"], file["bufferViews"], file["accessors"] = g.buffers, g.views, g.accessors
	data, err := json.Marshal(file)
	if err != nil {
		panic(err)
	}
	return string(data)
}
