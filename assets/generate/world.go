package main

var materials = map[string]string{
	"stone":  "texture=../textures/stone.png",
	"brick":  "texture=../textures/brick.png",
	"flags":  "texture=../textures/flags.png",
	"marble": "texture=../textures/marble.png",
	"wood":   "texture=../textures/wood.png",
	"jade":   "color=0.3,0.62,0.5 specular=0.9,0.9,0.9 shininess=50 sides=1",
	"brass":  "color=0.75,0.56,0.25 specular=1,0.85,0.5 shininess=24",
	"grass":  "texture=../textures/grass.png",
}

func writeWorld() {
	var p plan
	hall := p.file("world/hall", "A hall with two rows of pillars.")
	hall.say("PLAYER at=0,0,8 eye=1.6")
	hall.room(span(-6, 6, 0, 5, -10, 10), finish{"marble", "stone", "wood"})
	for z := -6.0; z <= 6; z += 4 {
		hall.block(span(-3.4, -2.6, 0, 5, z-0.4, z+0.4), "brick")
		hall.block(span(2.6, 3.4, 0, 5, z-0.4, z+0.4), "brick")
	}
	p.file("world/passage", "The way north.").room(span(-1.5, 1.5, 0, 3, -18, -10), finish{"flags", "brick", "wood"})
	p.file("world/garden", "An indoor lawn.").room(span(-8, 8, 0, 6, -32, -18), finish{"grass", "stone", "wood"})
	p.write()
}
