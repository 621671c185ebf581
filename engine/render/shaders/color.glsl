// An unlit world works with colours as they are stored, and a lit one in linear light.

// Takes sRGB to linear light.
vec3 warrenDecode(vec3 c) {
	// A least-squares fit to sRGB's curve, good to a fraction of a level.
	vec3 curve = 0.001142 + c * (0.026481 + c * (0.569730 + c * (0.511761 + c * -0.109729)));
	return mix(c / 12.92, curve, greaterThan(c, vec3(0.04045)));
}

// Takes linear light to sRGB.
vec3 warrenEncode(vec3 c) {
	// A fit to the inverse curve with square roots, which cost a software rasteriser far less than pow.
	c = clamp(c, 0.0, 1.0); // far above 1, the fit would fall again
	vec3 squareRoot = sqrt(c);
	vec3 fourthRoot = sqrt(squareRoot);
	vec3 curve = 0.819476 * squareRoot + 0.310433 * fourthRoot - 0.050745 * c - 0.079593;
	return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
}

// Takes sRGB to what the program works with.
vec3 warrenToLinear(vec3 c) {
	return LINEAR_LIGHT == 1 ? warrenDecode(c) : c;
}

// Takes what the program works with to sRGB.
vec3 warrenToSRGB(vec3 c) {
	return LINEAR_LIGHT == 1 ? warrenEncode(c) : c;
}

// Returns a texel as shaders work with it. decode is one of the DECODE features, and so a constant.
vec3 warrenTexel(vec3 c, int decode) {
	return decode == 1 ? warrenToLinear(c) : c;
}

float warrenPeak(vec3 light) {
	return max(light.r, max(light.g, light.b));
}

// The tone map leaves light as it is up to a knee. Above that, a hyperbola squeezes it into the
// room that is left, and it fades toward white. The curve is that of Khronos's PBR Neutral, but for its offset.
const float toneKnee = 0.8;
const float toneHeadroom = 1.0 - toneKnee;

vec3 warrenToneMap(vec3 light) {
	const float whitening = 0.15;
	float peak = max(warrenPeak(light), toneKnee);
	float shown = 1.0 - toneHeadroom * toneHeadroom / (peak - toneKnee + toneHeadroom);
	return mix(vec3(shown), light * (shown / peak), 1.0 / (whitening * (peak - shown) + 1.0));
}

// Returns the peak that light had before the tone map.
float warrenUnmappedPeak(float shown) {
	const float leastGap = 0.004; // half of the screen's last step, from which on all light looks the same
	return shown <= toneKnee ? shown : toneHeadroom * toneHeadroom / max(1.0 - shown, leastGap) + toneKnee - toneHeadroom;
}
