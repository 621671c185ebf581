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
		"stone":      masonry(2, 4, 0.5, rgb{0.74, 0.66, 0.55}, rgb{0.62, 0.57, 0.52}),
		"brick":      masonry(4, 10, 0.5, rgb{0.66, 0.42, 0.32}, rgb{0.55, 0.40, 0.35}),
		"flags":      masonry(3, 3, 0.34, rgb{0.56, 0.57, 0.58}, rgb{0.50, 0.47, 0.44}),
		"marble":     marble,
		"wood":       planks,
		"grass":      grass,
		"star_water": water,
	} {
		writePicture("textures/"+name+".png", size, size, func(u, v float64) (rgb, float64) { return paint(u, v), 1 })
	}
}

func writePicture(name string, width, height int, paint func(u, v float64) (rgb, float64)) {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	toByte := func(x float64) uint8 { return uint8(math.Round(255 * mgl64.Clamp(x, 0, 1))) }
	for y := range height {
		for x := range width {
			c, alpha := paint((float64(x)+0.5)/float64(width), 1-(float64(y)+0.5)/float64(height))
			picture.SetNRGBA(x, y, color.NRGBA{toByte(c[0]), toByte(c[1]), toByte(c[2]), toByte(alpha)})
		}
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture); err != nil {
		log.Fatal(err)
	}
	write(name, file.Bytes())
}

// cellRandom gives each cell of a grid its own number from 0 to 1.
func cellRandom(x, y, seed int) float64 {
	const mantissaBits = 53
	source := rand.NewPCG(uint64(x*7919+seed), uint64(y*104729+seed*31)) // arbitrary primes keep the cells apart
	return float64(source.Uint64()>>(64-mantissaBits)) / (1 << mantissaBits)
}

// noise is value noise from -0.5 to 0.5, on a grid of columns and rows. It tiles.
func noise(u, v float64, columns, rows int) float64 {
	x, fx := math.Modf(u * float64(columns))
	y, fy := math.Modf(v * float64(rows))
	at := func(dx, dy int) float64 { return cellRandom((int(x)+dx)%columns, (int(y)+dy)%rows, columns+rows) }
	fx, fy = smoothstep(0, 1, fx), smoothstep(0, 1, fy)
	lower := at(0, 0)*(1-fx) + at(1, 0)*fx
	upper := at(0, 1)*(1-fx) + at(1, 1)*fx
	return lower*(1-fy) + upper*fy - 0.5
}

// fractalNoise sums octaves of noise. The coarsest has a grid of cells by cells.
func fractalNoise(u, v float64, cells int) (sum float64) {
	const finestGrid, persistence = 128, 0.62
	weight := 1.0
	for ; cells <= finestGrid; cells *= 2 {
		sum += weight * noise(u, v, cells, cells)
		weight *= persistence
	}
	return sum
}

// smoothstep eases from 0 to 1 as x goes from low to high, as GLSL's function does.
func smoothstep(low, high, x float64) float64 {
	x = mgl64.Clamp((x-low)/(high-low), 0, 1)
	return x * x * (3 - 2*x)
}

func mix(a, b rgb, t float64) rgb { return a.Add(b.Sub(a).Mul(t)) }

// masonry is courses of worn blocks, each course shifted along from the last.
func masonry(columns, rows int, shift float64, a, b rgb) painter {
	return func(u, v float64) rgb {
		row, y := math.Modf(v * float64(rows))
		column, x := math.Modf(u*float64(columns) + row*shift)
		blockRandom := func(seed int) float64 { return cellRandom(int(column)%columns, int(row), seed) }
		edge := min(min(x, 1-x)/float64(columns), min(y, 1-y)/float64(rows)) + 0.006*fractalNoise(u, v, 16)
		face := mix(a, b, blockRandom(1)).Mul(0.92 + 0.14*blockRandom(2) + 0.16*fractalNoise(u, v, 8))
		face = face.Mul(1 + (1-smoothstep(0.004, 0.03, edge))*(0.22*y-0.2))
		return mix(b.Mul(0.5), face, smoothstep(0.002, 0.008, edge))
	}
}

func marble(u, v float64) rgb {
	column, x := math.Modf(u * 2)
	row, y := math.Modf(v * 2)
	base := rgb{0.80, 0.76, 0.68}
	if int(column+row)%2 == 1 { // a chequerboard
		base = rgb{0.24, 0.32, 0.34}
	}
	vein := 1 - smoothstep(0, 0.07, math.Abs(fractalNoise(u, v, 4)))
	face := mix(base, rgb{0.55, 0.54, 0.5}, 0.3*vein).Mul(1 + 0.1*fractalNoise(v, u, 8))
	return face.Mul(0.6 + 0.4*smoothstep(0.002, 0.012, min(x, 1-x, y, 1-y)))
}

func planks(u, v float64) rgb {
	plank, x := math.Modf(u * 6)
	along := math.Mod(v+cellRandom(int(plank), 0, 3), 1)
	grain := noise(u, along, 96, 4) + 0.6*noise(u, along, 48, 2)
	face := mix(rgb{0.50, 0.34, 0.20}, rgb{0.40, 0.26, 0.16}, cellRandom(int(plank), 0, 4)).Mul(1 + 0.3*grain)
	return face.Mul(0.45 + 0.55*smoothstep(0.01, 0.05, min(x, 1-x)))
}

func grass(u, v float64) rgb {
	color := mix(rgb{0.27, 0.42, 0.19}, rgb{0.42, 0.52, 0.24}, 0.5+0.7*fractalNoise(u, v, 4))
	blades := noise(u, v, 128, 128)
	return color.Mul(1 + 0.4*blades)
}

func water(u, v float64) rgb {
	ripple := math.Abs(noise(u, v, 4, 4) + 0.5*noise(u, v, 8, 8))
	return mix(rgb{0.08, 0.25, 0.36}, rgb{0.3, 0.55, 0.65}, 1-smoothstep(0, 0.25, ripple))
}

// flame is eight frames side by side.
func flame(u, v float64) (rgb, float64) {
	frame, x := math.Modf(u * 8)
	rising := math.Mod(v/2+1-frame/8, 1)
	x += (0.5*noise(x, rising, 3, 4) + 0.25*noise(x, rising, 6, 8)) * v
	heat := 1 - math.Abs(x-0.5)/(0.02+0.75*math.Sqrt(v)*(1-v)) - 0.55*v + 0.5*noise(math.Abs(x), rising, 5, 6)*v
	color := mix(rgb{1, 0.3, 0.05}, rgb{1, 0.95, 0.6}, smoothstep(0.1, 0.75, heat))
	alpha := smoothstep(0, 0.45, heat) * smoothstep(0.01, 0.06, v)
	return color, alpha
}
