package render

// ToneMap brings light of any brightness into the range of the screen. It does nothing in a scene that is unlit.
type ToneMap struct {
	Exposure float64 // multiplies the light; 0 stands for 1
	Bloom    float64 // how much what is too bright for the screen glows, from 0 to about 1
}

// Effect is a step of post-processing. It comes after the tone map, and before the HUD.
type Effect struct {
	// GLSL is of version 3.30, with no #version. It returns each pixel's sRGB color from:
	//
	//	vec3 process(sampler2D picture, vec2 uv, vec4 values, float time)
	GLSL   string
	Values [4]float32
}

// postStep is one of the programs of post-processing.
type postStep uint8

const (
	findExcess postStep = iota + 1
	blur
	addBloom
	applyEffect
)

// postStepNames holds the #define of each.
var postStepNames = [...]string{
	0: "NO_STEP", findExcess: "FIND_EXCESS", blur: "BLUR", addBloom: "ADD_BLOOM", applyEffect: "APPLY_EFFECT",
}
