#if SKY || REFLECTS_SKY
uniform sampler2D panorama;
uniform vec4 zenith;  // its colour, or what a picture is multiplied by
uniform vec4 horizon; // its colour; then 1 if the picture is a flat layer of clouds
uniform vec4 drift;   // how far those have moved

// Returns the sky's sRGB colour in a direction. A picture is blurred over about that angle, in radians.
vec3 warrenSky(vec3 direction, float blur) {
	direction = normalize(direction);
#if PANORAMA
	const float pi = 3.1415927;
	const float poleBias = 1e-9; // atan is undefined straight up and down
	float height = float(textureSize(panorama, 0).y);
	float texels = max(blur / pi * height, 1.0);
	float margin = min(0.5 * texels / height, 0.5); // keeps the poles from wrapping into each other
	float longitude = 0.5 + atan(direction.x, -direction.z - poleBias) / (2.0 * pi);
	float latitude = 0.5 + asin(clamp(direction.y, -1.0, 1.0)) / pi;
	vec2 panoramaUV = vec2(longitude, clamp(latitude, margin, 1.0 - margin));

	// Clouds lie on a flattened dome.
	const float flattening = 3.0;
	const float repeats = 3.0;
	vec2 cloudUV = repeats * normalize(direction * vec3(1, flattening, 1)).xz + drift.xy;

	vec3 texel = textureLod(panorama, mix(panoramaUV, cloudUV, horizon.w), log2(texels)).rgb;
	return zenith.rgb * (LINEAR_PANORAMA == 1 ? warrenEncode(texel) : texel);
#else
	float down = 1.0 - max(direction.y, 0.0);
	return mix(zenith.rgb, horizon.rgb, down * down * down);
#endif
}

// Returns a pixel of the sky itself. Exposure leaves it alone.
vec4 warrenSkyPixel(vec3 direction) {
	vec3 color = warrenSky(direction, 0.0);
	return vec4(TONE_MAPPED == 1 ? warrenEncode(warrenToneMap(warrenDecode(color))) : color, 1.0);
}
#endif
