// Light that package lightmap has worked out.
#if LIGHTMAPPED
uniform sampler2D lightmap;
uniform vec4 lightmapFloor; // what a texel of 0 stands for

// Returns the light that a texel holds. Without LINEAR_LIGHT, that is to the power of 1/2.4.
vec3 warrenLightmap(vec4 texel) {
	vec3 light = lightmapFloor.rgb + float(LIGHTMAP_SPAN) * texel.rgb;
#if LINEAR_LIGHT
	// A fit to the power of 2.4 with square roots, which cost a software rasteriser far less than pow.
	vec3 squareRoot = sqrt(light);
	return light * light * (0.52334 * squareRoot + 0.558122 * sqrt(squareRoot) - 0.081462);
#else
	return light;
#endif
}

// Returns an sRGB color under light that is to the power of 1/2.4, as sRGB.
// Above its toe, sRGB is that power of linear light, scaled and offset, so the two simply multiply.
vec3 warrenGammaProduct(vec3 color, vec3 light) {
	const float offset = 0.055;
	const float toeEnd = 0.04045 + offset;
	const float toeScale = 0.04045 / (toeEnd * toeEnd); // a square stands in for the toe
	vec3 product = (color + offset) * light;
	vec3 result = mix(toeScale * product * product, product - offset, greaterThan(product, vec3(toeEnd)));
	// Colors within the toe are in proportion to light, and black must stay black.
	return min(result, color * max(light * light * light, 1.0));
}
#endif
