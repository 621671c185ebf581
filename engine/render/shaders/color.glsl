// An unlit world works with colours as they are stored, and a lit one in linear light.

vec3 warrenToLinear(vec3 c) {
#if LINEAR_LIGHT
	// A least-squares fit to sRGB's curve, good to a fraction of a level.
	vec3 curve = 0.001142 + c * (0.026481 + c * (0.569730 + c * (0.511761 + c * -0.109729)));
	return mix(c / 12.92, curve, greaterThan(c, vec3(0.04045)));
#else
	return c;
#endif
}

// Returns a texel as shaders work with it. decode is one of the DECODE features, and so a constant.
vec3 warrenTexel(vec3 c, int decode) {
	return decode == 1 ? warrenToLinear(c) : c;
}

vec3 warrenToSRGB(vec3 c) {
#if LINEAR_LIGHT
	// A fit to the inverse curve with square roots, which cost a software rasteriser far less than pow.
	vec3 squareRoot = sqrt(max(c, 0.0));
	vec3 fourthRoot = sqrt(squareRoot);
	vec3 curve = 0.819476 * squareRoot + 0.310433 * fourthRoot - 0.050745 * c - 0.079593;
	return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
#else
	return c;
#endif
}

#if SKY
uniform sampler2D panorama;
uniform vec4 zenith;  // its colour, or what a picture is multiplied by
uniform vec4 horizon; // its colour; then 1 if the picture is a flat layer of clouds
uniform vec4 drift;   // how far those have moved

vec3 warrenSky(vec3 direction) {
	direction = normalize(direction);
#if TEXTURED
	const float pi = 3.1415927;
	const float poleBias = 1e-9; // atan is undefined straight up and down
	float halfTexel = 0.5 / float(textureSize(panorama, 0).y); // keeps the poles from wrapping into each other
	float longitude = 0.5 + atan(direction.x, -direction.z - poleBias) / (2.0 * pi);
	float latitude = 0.5 + asin(clamp(direction.y, -1.0, 1.0)) / pi;
	vec2 panoramaUV = vec2(longitude, clamp(latitude, halfTexel, 1.0 - halfTexel));

	// Clouds lie on a flattened dome.
	const float flattening = 3.0;
	const float repeats = 3.0;
	vec2 cloudUV = repeats * normalize(direction * vec3(1, flattening, 1)).xz + drift.xy;

	vec3 texel = textureLod(panorama, mix(panoramaUV, cloudUV, horizon.w), 0.0).rgb;
	return zenith.rgb * warrenToSRGB(warrenTexel(texel, DECODE_IMAGE));
#else
	float down = 1.0 - max(direction.y, 0.0);
	return mix(zenith.rgb, horizon.rgb, down * down * down);
#endif
}
#endif
