package main

import (
	"fmt"
	"strings"
)

// quakeMap is a Quake map in the making. Its methods take metres, with Y up.
type quakeMap struct{ strings.Builder }

// quakePoint writes a point in Quake's units, with Z up.
func quakePoint(p vec) string {
	const unitsPerMeter = 32
	return fmt.Sprint(round4(p[0]*unitsPerMeter), round4(-p[2]*unitsPerMeter), round4(p[1]*unitsPerMeter))
}

func (m *quakeMap) brush(b box, texture string) {
	m.WriteString("{\n")
	for _, side := range allFaces {
		corners := b.outwardCorners(side)
		fmt.Fprintf(&m.Builder, "( %s ) ( %s ) ( %s ) %s 0 0 0 0.25 0.25\n",
			quakePoint(corners[2]), quakePoint(corners[1]), quakePoint(corners[0]), texture)
	}
	m.WriteString("}\n")
}

// entity writes an entity. Its pairs are keys and values in turn, and brushes may be nil.
func (m *quakeMap) entity(class string, brushes func(), pairs ...string) {
	fmt.Fprintf(&m.Builder, "{\n\"classname\" %q\n", class)
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&m.Builder, "%q %q\n", pairs[i], pairs[i+1])
	}
	if brushes != nil {
		brushes()
	}
	m.WriteString("}\n")
}

// writeVault writes the inside of the hut: stepping stones across a flooded hall.
func writeVault() {
	var m quakeMap
	m.entity("worldspawn", func() {
		for _, wall := range []box{
			span(-1, 0, -4, 11, -10, 10),
			span(32, 33, -4, 11, -10, 10),
			span(0, 32, -4, 11, -11, -10),
			span(0, 32, -4, 11, 10, 11),
		} {
			m.brush(wall, "stone")
		}
		m.brush(span(0, 32, 10, 11, -10, 10), "wood")
		m.brush(span(0, 32, -4, -3, -10, 10), "flags")
		m.brush(span(0, 32, -3, -1.5, -10, 10), "*water")
		m.brush(span(0, 5, -3, 0, -4, 4), "flags")
		m.brush(span(25.5, 32, -3, 1.5, -4, 4), "flags")
		for i, z := range []float64{0, 1.5, -0.5, 1} {
			x := 8.5 + 4.5*float64(i)
			m.brush(span(x-1.25, x+1.25, -3, 0.25*float64(i+1), z-1.25, z+1.25), "marble")
		}
		for x := 4.0; x < 32; x += 8 {
			m.brush(span(x-0.75, x+0.75, -3, 10, -8, -6.5), "brick")
			m.brush(span(x-0.75, x+0.75, -3, 10, 6.5, 8), "brick")
			m.brush(span(x-0.5, x+0.5, 9, 10, -10, 10), "wood")
		}
	})
	for i, color := range []string{"1 0.85 0.6", "0.55 0.75 1", "0.55 0.75 1"} {
		origin := quakePoint(vec{3 + 12.5*float64(i), 5.5, 0})
		m.entity("light", nil, "origin", origin, "light", "420", "wait", "0.8", "_color", color)
	}
	m.entity("trigger_teleport", func() { m.brush(span(0, 32, -3, -2.75, -10, 10), "trigger") }, "target", "ledge")
	m.entity("info_teleport_destination", nil, "targetname", "ledge", "origin", quakePoint(vec{3, 0, 0}), "angle", "0")
	write("world/vault.map", []byte(m.String()))
}
