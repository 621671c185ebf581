// The steps of post-processing: see post.go.
uniform sampler2D image;
uniform sampler2D glow; // the bloom
uniform vec4 values;    // an effect's own; or x is how much of the bloom is added
uniform vec4 eye;       // w is the time

in vec2 uv;
out vec4 result;

#if STEP == APPLY_EFFECT
vec3 process(sampler2D picture, vec2 uv, vec4 values, float time);
#endif

// Returns the light of a pixel that is more than the screen can show.
vec3 warrenExcess(vec3 color) {
	const float darkest = 1e-6; // black has no hue to scale
	vec3 shown = warrenDecode(color);
	float peak = warrenPeak(shown);
	return shown * (max(warrenUnmappedPeak(peak) - 1.0, 0.0) / max(peak, darkest));
}

// Returns the mean of four samples, each some texels away along a diagonal.
vec3 warrenBoxSample(float texels) {
	vec2 offset = texels / vec2(textureSize(image, 0));
	vec3 sum = vec3(0.0);
	for (int i = 0; i < 4; i++) {
		vec3 color = textureLod(image, uv + offset * (vec2(i & 1, i >> 1) * 2.0 - 1.0), 0.0).rgb;
		sum += STEP == FIND_EXCESS ? warrenExcess(color) : color;
	}
	return sum / 4.0;
}

void main() {
#if STEP == FIND_EXCESS
	result = vec4(warrenBoxSample(0.5), 1.0);
#elif STEP == BLUR
	result = vec4(warrenBoxSample(0.75), 1.0);
#elif STEP == ADD_BLOOM
	vec3 shown = warrenDecode(texelFetch(image, ivec2(gl_FragCoord.xy), 0).rgb);
	vec3 bloom = values.x * textureLod(glow, uv, 0.0).rgb;
	result = vec4(warrenEncode((shown + bloom) / (1.0 + bloom)), 1.0); // which stays under 1
#else
	result = vec4(process(image, uv, values, eye.w), 1.0);
#endif
}
