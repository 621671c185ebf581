// A material's textures.
uniform sampler2D image;
uniform sampler2D glow;
uniform sampler2D metalRoughMap;
uniform sampler2D normalMap;
uniform sampler2D occlusionMap;
uniform vec4 factors;      // metallic, roughness, the normal map's scale and the occlusion map's strength
uniform vec4 usesSecondUV; // 1 or 0 for each of the last four textures

vec4 warrenSample(sampler2D picture, vec2 uv) {
#if ANISOTROPIC
	// Trilinear samples, in a row along the longer side of the pixel's footprint.
	const int maxSamples = 8;
	const float roundUp = 0.9;       // a footprint that is nearly square still takes one sample
	const float minFootprint = 1e-6; // log2(0) is undefined
	vec2 size = vec2(textureSize(picture, 0));
	vec2 across = dFdx(uv);
	vec2 up = dFdy(uv);
	float width = length(across * size);
	float height = length(up * size);
	float longer = max(width, height);
	float ratio = longer / max(min(width, height), 1.0);
	int samples = clamp(int(min(ratio, float(maxSamples)) + roundUp), 1, maxSamples);
	vec2 stride = (width > height ? across : up) / float(samples);
	float lod = log2(max(longer / float(samples), minFootprint));
	vec4 sum = vec4(0.0);
	for (int i = 0; i < samples; i++) {
		sum += textureLod(picture, uv + stride * (float(i) - 0.5 * float(samples - 1)), lod);
	}
	return sum / float(samples);
#else
	return texture(picture, uv);
#endif
}

#if NORMAL_MAPPED
// Returns a normal as the normal map bends it. The tangents are the directions in which u and v grow, found
// from how those change between pixels. They so follow a skin, a mirrored texture and a transformed one.
vec3 warrenApplyNormalMap(vec3 n, vec3 at, vec2 uv) {
	const float tiny = 1e-37; // for a triangle whose corners all have one texel
	vec3 across = dFdx(at);
	vec3 up = dFdy(at);
	float scale = inversesqrt(dot(across, across) + dot(up, up) + tiny); // keeps products from underflowing
	vec3 acrossDual = cross(up, n) * scale;
	vec3 upDual = cross(n, across) * scale;
	float handedness = dot(across, acrossDual) < 0.0 ? -1.0 : 1.0;
	vec3 tangent = acrossDual * dFdx(uv.x) + upDual * dFdy(uv.x);
	vec3 bitangent = acrossDual * dFdx(uv.y) + upDual * dFdy(uv.y);
	tangent *= inversesqrt(dot(tangent, tangent) + tiny);
	bitangent *= inversesqrt(dot(bitangent, bitangent) + tiny);

	const float leastRise = 1e-3; // a texel may point nowhere
	vec3 bent = warrenSample(normalMap, uv).xyz * 2.0 - 1.0;
	bent.xy *= factors.z * handedness;
	return normalize(tangent * bent.x + bitangent * bent.y + n * max(bent.z, leastRise));
}
#endif
