// An unlit world works with colours as they are stored, and a lit one in linear light.

vec3 warrenLinear(vec3 c) {
#if LIT
	// A least-squares fit to sRGB's curve, good to a fraction of a level.
	vec3 curve = 0.001142 + c * (0.026481 + c * (0.569730 + c * (0.511761 + c * -0.109729)));
	return mix(c / 12.92, curve, greaterThan(c, vec3(0.04045)));
#else
	return c;
#endif
}

vec3 warrenTexel(vec3 c) {
#if DECODE
	return warrenLinear(c);
#else
	return c;
#endif
}

vec3 warrenShown(vec3 c) {
#if LIT
	// And back, with square roots, which cost a software rasteriser far less than pow.
	vec3 s1 = sqrt(max(c, 0.0)), s2 = sqrt(s1);
	return mix(c * 12.92, 0.819476 * s1 + 0.310433 * s2 - 0.050745 * c - 0.079593, greaterThan(c, vec3(0.0031308)));
#else
	return c;
#endif
}

#if SKY
uniform sampler2D panorama;
uniform vec4 zenith;  // its colour, or what a picture is multiplied by
uniform vec4 horizon; // its colour; then 1 if the picture is a flat layer of clouds
uniform vec4 drift;   // how far those have moved

vec3 warrenSky(vec3 way) {
	way = normalize(way);
	float up = max(way.y, 0.0);
	vec3 gradient = mix(zenith.rgb, horizon.rgb, (1.0 - up) * (1.0 - up) * (1.0 - up));
#if TEXTURED
	float rim = 0.5 / float(textureSize(panorama, 0).y);
	vec2 around = vec2(0.5 + atan(way.x, -way.z - 1e-9) / 6.2831853, clamp(0.5 + asin(clamp(way.y, -1.0, 1.0)) / 3.1415927, rim, 1.0 - rim));
	vec2 flatly = 3.0 * normalize(way * vec3(1, 3, 1)).xz + drift.xy;
	return zenith.rgb * warrenShown(warrenTexel(textureLod(panorama, mix(around, flatly, horizon.w), 0.0).rgb));
#else
	return gradient;
#endif
}
#endif
