package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"
)

type rgb = mgl64.Vec3

// A painter gives the colour at u, v of a picture that repeats from 0 to 1.
type painter func(u, v float64) rgb

func writeTextures() {
	const size = 256
	writePicture("textures/flame.png", 8*64, 96, flame)
	for name, paint := range map[string]painter{
		"stone":  masonry(2, 4, 0.5, rgb{0.74, 0.66, 0.55}, rgb{0.62, 0.57, 0.52}),
		"brick":  masonry(4, 10, 0.5, rgb{0.66, 0.42, 0.32}, rgb{0.55, 0.40, 0.35}),
		"flags":  masonry(3, 3, 0.34, rgb{0.56, 0.57, 0.58}, rgb{0.50, 0.47, 0.44}),
		"marble": marble, "wood": planks, "grass": grass, "star_water": water,
	} {
		writePicture("textures/"+name+".png", size, size, func(u, v float64) (rgb, float64) { return paint(u, v), 1 })
	}
}

func writePicture(name string, width, height int, paint func(u, v float64) (rgb, float64)) {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	level := func(x float64) uint8 { return uint8(math.Round(255 * mgl64.Clamp(x, 0, 1))) }
	for y := range height {
		for x := range width {
			c, alpha := paint((float64(x)+0.5)/float64(width), 1-(float64(y)+0.5)/float64(height))
			picture.SetNRGBA(x, y, color.NRGBA{level(c[0]), level(c[1]), level(c[2]), level(alpha)})
		}
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture); err != nil {
		log.Fatal(err)
	}
	write(name, file.Bytes())
}

// chance gives each cell of a grid its own number from 0 to 1.
func chance(x, y, seed int) float64 {
	return float64(rand.NewPCG(uint64(x*7919+seed), uint64(y*104729+seed*31)).Uint64()>>11) / (1 << 53)
}

// noise is smooth, runs from -0.5 to 0.5, and repeats after so many cells each way.
func noise(u, v float64, across, up int) float64 {
	x, fx := math.Modf(u * float64(across))
	y, fy := math.Modf(v * float64(up))
	at := func(dx, dy int) float64 { return chance((int(x)+dx)%across, (int(y)+dy)%up, across+up) }
	fx, fy = smooth(0, 1, fx), smooth(0, 1, fy)
	return (at(0, 0)*(1-fx)+at(1, 0)*fx)*(1-fy) + (at(0, 1)*(1-fx)+at(1, 1)*fx)*fy - 0.5
}

// rough is noise at every scale from so many cells down.
func rough(u, v float64, cells int) (sum float64) {
	for weight := 1.0; cells <= 128; cells, weight = cells*2, weight*0.62 {
		sum += weight * noise(u, v, cells, cells)
	}
	return sum
}

func smooth(low, high, x float64) float64 {
	x = mgl64.Clamp((x-low)/(high-low), 0, 1)
	return x * x * (3 - 2*x)
}

func mix(a, b rgb, t float64) rgb { return a.Add(b.Sub(a).Mul(t)) }

// masonry is courses of worn blocks, each course shifted along from the last.
func masonry(across, up int, shift float64, a, b rgb) painter {
	return func(u, v float64) rgb {
		row, y := math.Modf(v * float64(up))
		column, x := math.Modf(u*float64(across) + row*shift)
		own := func(seed int) float64 { return chance(int(column)%across, int(row), seed) }
		edge := min(min(x, 1-x)/float64(across), min(y, 1-y)/float64(up)) + 0.006*rough(u, v, 16)
		face := mix(a, b, own(1)).Mul(0.92 + 0.14*own(2) + 0.16*rough(u, v, 8))
		face = face.Mul(1 + (1-smooth(0.004, 0.03, edge))*(0.22*y-0.2))
		return mix(b.Mul(0.5), face, smooth(0.002, 0.008, edge))
	}
}

func marble(u, v float64) rgb {
	column, x := math.Modf(u * 2)
	row, y := math.Modf(v * 2)
	base := [2]rgb{{0.80, 0.76, 0.68}, {0.24, 0.32, 0.34}}[int(column+row)%2]
	vein := 1 - smooth(0, 0.07, math.Abs(rough(u, v, 4)))
	face := mix(base, rgb{0.55, 0.54, 0.5}, 0.3*vein).Mul(1 + 0.1*rough(v, u, 8))
	return face.Mul(0.6 + 0.4*smooth(0.002, 0.012, min(x, 1-x, y, 1-y)))
}

func planks(u, v float64) rgb {
	plank, x := math.Modf(u * 6)
	along := math.Mod(v+chance(int(plank), 0, 3), 1)
	grain := noise(u, along, 96, 4) + 0.6*noise(u, along, 48, 2)
	face := mix(rgb{0.50, 0.34, 0.20}, rgb{0.40, 0.26, 0.16}, chance(int(plank), 0, 4)).Mul(1 + 0.3*grain)
	return face.Mul(0.45 + 0.55*smooth(0.01, 0.05, min(x, 1-x)))
}

func grass(u, v float64) rgb {
	return mix(rgb{0.27, 0.42, 0.19}, rgb{0.42, 0.52, 0.24}, 0.5+0.7*rough(u, v, 4)).Mul(1 + 0.4*noise(u, v, 128, 128))
}

func water(u, v float64) rgb {
	return mix(rgb{0.08, 0.25, 0.36}, rgb{0.3, 0.55, 0.65}, 1-smooth(0, 0.25, math.Abs(noise(u, v, 4, 4)+0.5*noise(u, v, 8, 8))))
}

// flame is eight frames side by side.
func flame(u, v float64) (rgb, float64) {
	frame, x := math.Modf(u * 8)
	rising := math.Mod(v/2+1-frame/8, 1)
	x += (0.5*noise(x, rising, 3, 4) + 0.25*noise(x, rising, 6, 8)) * v
	heat := 1 - math.Abs(x-0.5)/(0.02+0.75*math.Sqrt(v)*(1-v)) - 0.55*v + 0.5*noise(math.Abs(x), rising, 5, 6)*v
	return mix(rgb{1, 0.3, 0.05}, rgb{1, 0.95, 0.6}, smooth(0.1, 0.75, heat)), smooth(0, 0.45, heat) * smooth(0.01, 0.06, v)
}
