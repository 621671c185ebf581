package main

import "math"

// lathe adds a shape turned about a vertical line. The outline is radii and heights in turn, from the bottom up.
func (f *file) lathe(material string, at vec, sides int, outline ...float64) {
	f.later(func() {
		point := func(side, i int) vec {
			sin, cos := math.Sincos(2 * math.Pi * (float64(side%sides) + 0.5) / float64(sides))
			return at.Add(vec{outline[i] * cos, outline[i+1], -outline[i] * sin})
		}
		for i := 0; i+3 < len(outline); i += 2 {
			for side := range sides {
				f.quad(material, point(side, i), point(side+1, i), point(side+1, i+2), point(side, i+2))
			}
		}
	})
}

// ellipsoid adds an ellipsoid whose radii are size. It leans along X by lean for each unit of height.
func (f *file) ellipsoid(material string, center, size vec, lean float64) {
	const sides, rings = 12, 8
	f.later(func() {
		point := func(side, ring int) vec {
			up, out := math.Sincos(math.Pi * (float64(ring)/rings - 0.5))
			sin, cos := math.Sincos(2 * math.Pi * float64(side%sides) / sides)
			return center.Add(vec{size[0]*out*cos + lean*size[1]*up, size[1] * up, -size[2] * out * sin})
		}
		for i := range sides * rings {
			side, ring := i%sides, i/sides
			f.quad(material, point(side, ring), point(side+1, ring), point(side+1, ring+1), point(side, ring+1))
		}
	})
}

func writeProps() {
	var p plan
	statueProp(p.file("props/statue", "A jade hare on a plinth. It faces +Z."))
	urnProp(p.file("props/urn", "A brass urn."))
	keyProp(p.file("props/key", "A key, which the game colours."))
	wardenProp(p.file("props/warden", "The warden. He faces -Z."))
	p.write()
}

func statueProp(statue *file) {
	statue.block(span(-0.5, 0.5, 0, 0.15, -0.5, 0.5), "stone")
	statue.block(span(-0.4, 0.4, 0.15, 0.7, -0.4, 0.4), "stone")
	statue.statement("SMOOTH 70")
	statue.ellipsoid("jade", vec{0, 1.12, -0.04}, vec{0.3, 0.44, 0.33}, 0) // body
	statue.ellipsoid("jade", vec{0, 1.66, 0.1}, vec{0.17, 0.17, 0.24}, 0)  // head
	statue.ellipsoid("jade", vec{0, 0.86, -0.36}, vec{0.1, 0.1, 0.1}, 0)   // tail
	for _, side := range []float64{-1, 1} {
		statue.ellipsoid("jade", vec{0.11 * side, 2.04, 0}, vec{0.065, 0.32, 0.035}, 0.18*side)  // ear
		statue.ellipsoid("jade", vec{0.2 * side, 0.77, 0.17}, vec{0.09, 0.07, 0.21}, 0)          // hind foot
		statue.ellipsoid("jade", vec{0.14 * side, 1.22, 0.27}, vec{0.055, 0.15, 0.06}, 0.2*side) // forepaw
	}
}

func urnProp(urn *file) {
	urn.statement("SMOOTH 60")
	urn.lathe("brass", vec{}, 20,
		0.28, 0, 0.26, 0.06, 0.13, 0.14, // foot
		0.16, 0.26, 0.33, 0.45, 0.43, 0.68, 0.43, 0.86, 0.33, 1.04, // belly
		0.19, 1.15, 0.17, 1.25, 0.26, 1.36, 0, 1.3, // neck and lip
	)
}

func keyProp(key *file) {
	key.statement("SMOOTH 60")
	for i := range 10 { // the ring is ten beads
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / 10)
		key.lathe("brass", vec{0.11 * cos, 0.2 + 0.11*sin, 0}, 6, 0, -0.05, 0.045, -0.02, 0.045, 0.02, 0, 0.05)
	}
	key.lathe("brass", vec{}, 8, 0, -0.36, 0.03, -0.34, 0.03, 0.08)
	key.block(span(0, 0.15, -0.33, -0.27, -0.02, 0.02), "brass")
	key.block(span(0, 0.11, -0.21, -0.15, -0.02, 0.02), "brass")
}

func wardenProp(warden *file) {
	warden.statement("SMOOTH 60")
	warden.lathe("cloth", vec{}, 12, 0.5, 0.05, 0.4, 0.5, 0.3, 1.2, 0.38, 1.55, 0.3, 1.7, 0.12, 1.8) // robe
	warden.ellipsoid("iron", vec{0, 1.92, -0.03}, vec{0.19, 0.21, 0.21}, 0)                          // head
	warden.lathe("cloth", vec{0, 2.03, 0}, 12, 0, 0, 0.46, 0, 0.19, 0.07, 0, 0.55)                   // hat
	warden.ellipsoid("cloth", vec{0.38, 1.45, -0.25}, vec{0.1, 0.1, 0.38}, 0)                        // arm
	warden.ellipsoid("lamp", vec{0.42, 1.2, -0.58}, vec{0.1, 0.15, 0.1}, 0)                          // lantern
	for _, side := range []float64{-1, 1} {
		warden.ellipsoid("red", vec{0.075 * side, 1.93, -0.22}, vec{0.04, 0.025, 0.03}, 0) // eye
	}
}
