package main

import "fmt"

// materials holds the settings of each MATERIAL statement, by name.
var materials = map[string]string{
	"stone":  "texture=../textures/stone.png",
	"brick":  "texture=../textures/brick.png",
	"flags":  "texture=../textures/flags.png",
	"marble": "texture=../textures/marble.png specular=0.5,0.5,0.5 shininess=70",
	"wood":   "texture=../textures/wood.png",
	"grass":  "texture=../textures/grass.png",
	"hedge":  "texture=../textures/grass.png color=0.55,0.72,0.6",
	"jade":   "color=0.3,0.62,0.5 specular=0.9,0.9,0.9 shininess=50 sides=1",
	"brass":  "color=0.75,0.56,0.25 specular=1,0.85,0.5 shininess=24",
	"iron":   "color=0.22,0.22,0.25 specular=0.5,0.5,0.5 shininess=24",
	"cloth":  "color=0.26,0.2,0.34 specular=0.15,0.15,0.2 shininess=8",
	"lamp":   "color=0,0,0 emissive=1,0.9,0.66 shadow=no solid=no",
	"cord":   "color=0.2,0.2,0.22 specular=0.5,0.5,0.5 shadow=no solid=no",
	"red":    "color=0.5,0.1,0.1 emissive=0.8,0.12,0.1",
	"yellow": "color=0.5,0.45,0.1 emissive=0.85,0.75,0.1",
	"blue":   "color=0.1,0.2,0.5 emissive=0.15,0.35,0.95",
	"white":  "color=0.5,0.5,0.5 emissive=0.85,0.85,0.85",
}

var (
	tunnel = roomMaterials{"flags", "brick", "wood"}
	grand  = roomMaterials{"marble", "stone", "wood"}
	plain  = roomMaterials{"flags", "stone", "wood"}
)

// warm is the colour of most lamps.
const warm = "1,0.86,0.66"

func at(p vec) string { return fmt.Sprintf("at=%v,%v,%v", round4(p[0]), round4(p[1]), round4(p[2])) }

// lamp hangs a light from a ceiling.
func (f *file) lamp(p vec, ceiling, lightRange float64, color string) {
	f.statement("LIGHT %s color=%s intensity=1.5 range=%v", at(p), color, lightRange)
	f.ellipsoid("lamp", p, vec{0.14, 0.18, 0.14}, 0)
	f.lathe("cord", p, 6, 0.24, 0.1, 0.02, 0.3, 0.02, ceiling-p[1])
}

func (f *file) prop(name string, p vec, yaw float64) {
	f.statement("INCLUDE ../props/%s.txt %s rotate=%v,0,1,0", name, at(p), yaw)
}

func (f *file) brazier(p vec) {
	f.lathe("iron", p, 10, 0.3, 0, 0.06, 0.12, 0.06, 0.85, 0.36, 1.1, 0, 1.05)
	f.statement("ENTITY flame %s", at(p.Add(vec{0, 1.05, 0})))
	f.statement("LIGHT %s color=1,0.68,0.38 intensity=2 range=7", at(p.Add(vec{0, 1.6, 0})))
}

// hint shows a text until its name, if it has one, is signalled.
func (f *file) hint(name string, p, size vec, text string) {
	f.statement("ENTITY hint %s size=%v,%v,%v text=%q name=%q", at(p), size[0], size[1], size[2], text, name)
}

// opening writes a mirror or a portal, from the middle of its bottom edge and the direction that it faces.
func (f *file) opening(statement string, p, facing vec, width, height float64) {
	right := vec{facing[2], 0, -facing[0]}.Mul(width / 2)
	up := vec{0, height, 0}
	f.statement("%s", statement)
	for _, corner := range []vec{p.Sub(right), p.Add(right), p.Add(right).Add(up), p.Sub(right).Add(up)} {
		f.statement("%v %v %v", round4(corner[0]), round4(corner[1]), round4(corner[2]))
	}
}

// bars fills a thin box with a grille.
func (f *file) bars(b box) {
	const spacing, thickness = 0.39, 0.05
	along := 0 // the longer horizontal axis
	if b.high[2]-b.low[2] > b.high[0]-b.low[0] {
		along = 2
	}
	for bar := b; bar.low[along] < b.high[along]; bar.low[along] += spacing {
		bar.high[along] = bar.low[along] + thickness
		f.block(bar, "iron")
	}
	for _, y := range []float64{b.low[1] + 0.1, b.high[1] - 0.2} {
		f.block(span(b.low[0], b.high[0], y, y+0.08, b.low[2]-0.01, b.high[2]+0.01), "iron")
	}
}

// niche is a barred recess in a north wall, with a key in it. Its grille is named cage.
func (f *file) niche(p vec, key string) {
	f.room(span(p[0]-1, p[0]+1, p[1], p[1]+2.6, p[2]-2.5, p[2]), tunnel)
	f.statement("ENTITY key %s text=%s", at(p.Add(vec{0, 1.25, -1.4})), key)
	f.statement("LIGHT %s intensity=1.2 range=3.5", at(p.Add(vec{0, 2.2, -1})))
	f.statement("\nSECTOR grille")
	f.bars(span(p[0]-1, p[0]+1, p[1], p[1]+2.6, p[2]-0.2, p[2]-0.15))
	f.statement("ENTITY door name=cage move=0,-2.65,0 speed=2 wait=-1 open=signal")
}

func writeWorld() {
	var p plan
	cell(p.file("world/cell", "Where the game begins."))
	hall(p.file("world/hall", "The lamp-lit hall, from which all else opens."))
	mirrorRoom(p.file("world/mirror", "The order of the studs is on the back of the screen."))
	tower(p.file("world/tower", "Stairs, then a lift."))
	loop(p.file("world/loop", "A corridor whose ends are each other."))
	courtyard(p.file("world/courtyard", "The warden's rounds."))
	hut(p.file("world/hut", "A hut with the vault inside."))
	gate(p.file("world/gate", "The way out."))
	p.write()
	writeVault()
}

func cell(f *file) {
	f.statement("PLAYER at=0,0,23.5 eye=1.6\nAMBIENT 0.3 0.3 0.38\nSKY color=0.12,0.17,0.4 horizon=0.98,0.62,0.42")
	f.room(span(-2.5, 2.5, 0, 3.2, 19, 25), plain)
	f.room(span(-1, 1, 0, 2.6, 12, 19), tunnel)
	f.block(span(1.5, 2.5, 0, 0.45, 20, 22.2), "wood")
	f.brazier(vec{-1.85, 0, 19.9})
	f.block(span(-1, 1, 1.2, 2.6, 15, 15.5), "wood")
	f.lamp(vec{0, 2.1, 17.2}, 2.6, 4.5, warm)
	f.hint("", vec{0, 1, 23.5}, vec{3, 2, 2},
		"{forward} {left} {back} {right} to walk, the mouse to look, Esc to pause.")
	f.hint("shut", vec{0, 1, 20.4}, vec{3, 2, 1}, "Press {use} to open the door.")
	f.hint("", vec{0, 1, 17}, vec{2, 2, 1}, "Hold {crouch} to crouch.")
	f.statement("\nSECTOR door")
	f.block(span(-1, 1, 0, 2.6, 18.7, 18.85), "wood")
	f.ellipsoid("brass", vec{0.7, 1.2, 18.9}, vec{0.07, 0.07, 0.07}, 0)
	f.statement("ENTITY door move=-1.95,0,0 speed=2.5 wait=-1 open=use target=shut")
}

func hall(f *file) {
	f.room(span(-7, 7, 0, 6, -12, 12), grand)
	f.room(span(-11, -7, 0, 3, -1.5, 1.5), tunnel)
	f.room(span(7, 11, 0, 3, -1.5, 1.5), tunnel)
	for _, side := range []float64{-1, 1} {
		for _, z := range []float64{-9, -3, 3, 9} {
			f.lathe("stone", vec{4 * side, 0, z}, 12, 0.62, 0, 0.62, 0.3, 0.42, 0.45, 0.38, 5.1, 0.62, 5.35, 0.62, 5.5)
			if side > 0 {
				f.block(span(-7, 7, 5.5, 6, z-0.4, z+0.4), "wood")
			}
		}
		f.prop("statue", vec{4 * side, 0, -6}, -70*side)
		f.prop("statue", vec{4 * side, 0, 6}, -70*side)
		f.prop("urn", vec{2.5 * side, 0, -11.2}, 0)
	}
	for _, z := range []float64{-7.5, 0, 7.5} {
		f.lamp(vec{0, 3.9, z}, 6, 10.5, warm)
	}
	f.statement("ENTITY checkpoint at=0,0,11 size=4,4,2")
	f.hint("", vec{0, 1, 10}, vec{6, 2, 1},
		"Three keys open the north gate: one west, one east, one beyond the courtyard door.")
}

func mirrorRoom(f *file) {
	f.room(span(-23, -11, 0, 4.5, -6, 6), roomMaterials{"flags", "brick", "wood"})
	f.block(span(-19.5, -19.2, 0, 2.7, -2, 2), "wood")
	f.bars(span(-19.38, -19.33, 0, 4.5, -6, -2))
	f.bars(span(-19.38, -19.33, 0, 4.5, 2, 6))
	f.bars(span(-19.38, -19.33, 2.7, 4.5, -2, 2))
	f.block(span(-23, -22.95, 0.2, 4.1, -4.7, 4.7), "brass")
	f.opening("MIRROR tint=0.92,0.97,1", vec{-22.95, 0.4, 0}, vec{1, 0, 0}, 9, 3.5)
	f.lamp(vec{-15.5, 3.4, 0}, 4.5, 9, warm)
	f.lamp(vec{-21.2, 3.6, 0}, 4.5, 6, "0.75,0.85,1")
	f.prop("urn", vec{-12, 0, 5}, 0)
	f.prop("statue", vec{-12.2, 0, -4.8}, -45)
	f.hint("cage", vec{-13, 1, 0}, vec{1, 2, 12},
		"Press the studs in order, with {use}. The order is written where you cannot stand.")
	f.statement("ENTITY lock name=studs steps=4 target=cage")
	colors := []string{"red", "yellow", "blue", "white"}
	order := []int{3, 1, 4, 2} // each stud's place in the order, which the clue shows as pips
	for i, color := range colors {
		for pip := range order[i] {
			y, z := 0.7+0.45*float64(pip), 1.35-0.9*float64((i+2)%4)
			f.block(span(-19.55, -19.5, y, y+0.3, z-0.25, z+0.25), color)
		}
	}
	f.niche(vec{-15, 0, -6}, "amber")
	for i, color := range colors {
		z := 1.35 - 0.9*float64(i)
		f.statement("\nSECTOR %s", color)
		f.block(span(-19.2, -19.08, 1.25, 1.65, z-0.2, z+0.2), color)
		f.statement("ENTITY button move=-0.1,0,0 speed=1 wait=0.3 target=stud%d", order[i])
		f.statement("ENTITY stud name=stud%d lock=studs step=%[1]d", order[i])
	}
}

func tower(f *file) {
	f.room(span(11, 21, 0, 12, -5, 5), plain)
	f.room(span(12, 14, 8, 10.6, -9, -5), tunnel)
	for i := range 16 {
		x := 12.5 + 0.375*float64(i)
		f.block(span(x, x+0.375, 0, 0.25*float64(i+1), 2.5, 5), "flags")
	}
	f.block(span(18.5, 21, 0, 4, -2.5, 5), "brick")
	f.block(span(18.5, 21, 0, 3.7, -5, -2.5), "brick")
	f.block(span(11, 18.5, 7.7, 8, -5, -2.5), "wood")
	f.block(span(11, 18.5, 8.95, 9.05, -2.6, -2.5), "wood")
	for x := 11.2; x < 18.5; x += 1.8 {
		f.block(span(x, x+0.1, 8, 8.95, -2.6, -2.5), "wood")
	}
	f.brazier(vec{17.2, 0, -3.6})
	f.lamp(vec{15.5, 5.5, 1}, 12, 9, warm)
	f.lamp(vec{16, 10.4, -3}, 12, 8, warm)
	f.hint("plate", vec{19.75, 5, 0}, vec{2.5, 2, 1}, "Stand on the brass plate.")
	f.statement("\nSECTOR lift")
	f.block(span(18.55, 20.95, 3.75, 4.02, -4.95, -2.55), "brass")
	f.statement("ENTITY lift move=0,4,0 speed=2 wait=2 target=plate")
}

func loop(f *file) {
	f.room(span(8, 32, 8, 11, -12, -9), roomMaterials{"marble", "brick", "wood"})
	f.opening("PORTAL east to=west", vec{32, 8, -10.5}, vec{-1, 0, 0}, 3, 3)
	f.opening("PORTAL west to=east", vec{8, 8, -10.5}, vec{1, 0, 0}, 3, 3)
	for i, color := range []string{warm, "0.6,1,0.75", "0.7,0.75,1"} {
		x := 12 + 8*float64(i)
		f.lamp(vec{x, 10.3, -10.5}, 11, 5, color)
		f.block(span(x+3.5, x+3.9, 10.6, 11, -12, -9), "wood")
	}
	f.prop("urn", vec{19, 8, -11.5}, 0)
	f.hint("cage", vec{13, 9, -8}, vec{2, 2, 1}, "Carved in the wall: turn right, and ring the bell three times.")
	f.statement("ENTITY lock steps=3 ahead=east back=west target=cage")
	f.niche(vec{25, 8, -12}, "jade")
}

func courtyard(f *file) {
	f.statement("SUN toward=0.75,-0.5,0.35 color=1,0.76,0.56 intensity=1.1")
	f.room(span(-1.5, 1.5, 0, 3.5, -16, -12), tunnel)
	f.room(span(-16, 16, 0, 5, -50, -16), roomMaterials{"grass", "stone", ""})
	f.block(span(-16, 34, 5, 13, -16, -15.5), "brick")
	f.block(span(-1.5, 1.5, 0, 0.04, -50, -16), "flags")
	f.block(span(1.5, 8, 0, 0.04, -43, -41), "flags")
	for _, hedge := range []box{
		span(-11, -3, 0, 2.4, -22, -21), span(3, 11, 0, 2.4, -22, -21),
		span(-12, -11, 0, 2.4, -38, -26), span(11, 12, 0, 2.4, -37, -26),
		span(-11, -3, 0, 2.4, -43, -42), span(-5, -3, 0, 2.4, -35, -29), span(3, 5, 0, 2.4, -35, -29),
	} {
		f.block(hedge, "hedge")
	}
	f.prop("statue", vec{-13.5, 0, -47}, 40)
	f.prop("statue", vec{-13.5, 0, -19}, 120)
	for i, post := range []vec{{-8, 0, -39}, {8, 0, -38.5}, {8, 0, -25}, {-8, 0, -25}} {
		f.statement("ENTITY place name=post%d %s", i+1, at(post))
	}
	f.statement("ENTITY warden at=-8,0,-39\nENTITY checkpoint at=0,0,-10 size=4,4,2")
	f.hint("", vec{0, 1, -17}, vec{3, 2, 1},
		"The warden walks here. He cannot see through hedges, and {run} outruns him.")
	f.statement("\nSECTOR door")
	f.block(span(-1.5, 1.5, 0, 3.5, -13, -12.85), "wood")
	f.statement("ENTITY door move=0,3.4,0 speed=5 wait=1")
}

func hut(f *file) {
	f.block(span(8, 11, 0, 3, -43.5, -40.5), "brick")
	f.lathe("wood", vec{9.5, 3, -42}, 4, 0, 0, 2.6, 0, 0, 1.7)
	frame := func(x float64, z float64) {
		f.block(span(x-0.08, x+0.08, 0, 2.4, z-1, z-0.8), "wood")
		f.block(span(x-0.08, x+0.08, 0, 2.4, z+0.8, z+1), "wood")
		f.block(span(x-0.08, x+0.08, 2.4, 2.6, z-1, z+1), "wood")
	}
	frame(8, -42)
	f.opening("PORTAL outside to=inside", vec{8, 0.04, -42}, vec{-1, 0, 0}, 1.6, 2.36)
	f.statement("\nSECTOR within\nTRANSLATE 60 0.04 20\nINCLUDE vault.map")
	frame(0, 0)
	f.opening("PORTAL inside to=outside", vec{}, vec{1, 0, 0}, 1.6, 2.36)
	f.prop("statue", vec{30.5, 1.5, -2.6}, -90)
	f.prop("statue", vec{30.5, 1.5, 2.6}, -90)
	f.statement("ENTITY key at=29,2.7,0 text=azure\nENTITY checkpoint at=2.5,0,0 yaw=90 size=2,4,6")
	f.hint("", vec{3, 1, 0}, vec{1, 2, 8}, "{jump} jumps. The water only sends you back here.")
}

func gate(f *file) {
	f.room(span(-2, 2, 0, 4, -54, -50), tunnel)
	f.room(span(-14, 14, 0, 4, -76, -54), roomMaterials{"grass", "", ""})
	for _, hedge := range []box{
		span(-15, -14, 0, 2, -76, -54), span(14, 15, 0, 2, -76, -54), span(-15, 15, 0, 2, -77, -76),
		span(-15, -2.01, 0, 2, -54, -53), span(2.01, 15, 0, 2, -54, -53),
	} {
		f.block(hedge, "hedge")
	}
	f.brazier(vec{-3, 0, -49.2})
	f.brazier(vec{3, 0, -49.2})
	f.prop("statue", vec{0, 0, -66}, 0)
	f.statement("ENTITY keyhole at=0,1,-49 size=4,2,3 target=portcullis\nENTITY freedom at=0,1,-57 size=28,4,2")
	f.statement("\nSECTOR bars")
	f.bars(span(-2, 2, 0, 4, -50.4, -50.35))
	f.statement("ENTITY door name=portcullis move=0,-4.05,0 speed=3.5 wait=-1 open=signal")
}
