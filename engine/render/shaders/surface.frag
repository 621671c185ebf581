uniform vec4 color;
uniform vec4 emissive; // its colour; then the alpha under which a cut-out has holes
uniform vec4 eye;      // in the world; then the time
uniform vec4 fog;      // its colour; then 1/range
uniform vec4 exposure; // x multiplies the light, before the tone map

#if MULTISAMPLED
// The vertex shader says why these are scaled.
in vec3 scaledUV;
in vec2 scaledSecondUV;
in vec3 scaledCenter;
centroid in vec4 scaledFromEye;
centroid in vec3 normal;
centroid in vec4 scaledColor;
centroid in vec2 scaledLightUV;
#else
in vec2 uv;
in vec2 secondUV;
in vec3 fromEye;
in vec3 normal;
in vec4 pointColor;
in vec2 lightUV;
#endif
#if PROBED
in vec3 frontLight;
in vec3 backLight;
#endif
out vec4 result;

#if SHADED
vec4 shade(vec4 color, vec3 position, vec2 uv, float time);
#endif

// Returns the coordinates of one of a material's maps, given its part of usesSecondUV.
vec2 warrenMapUV(vec2 first, vec2 second, float usesSecond) {
	return SECOND_UV == 1 && usesSecond > 0.0 ? second : first;
}

void main() {
#if MULTISAMPLED
	vec2 uv = scaledUV.xy / scaledUV.z;
	vec2 secondUV = scaledSecondUV / scaledUV.z;
	vec3 center = scaledCenter / scaledUV.z;
	vec3 fromEye = scaledFromEye.xyz / scaledFromEye.w;
	vec4 pointColor = scaledColor / scaledFromEye.w;
	vec2 lightUV = scaledLightUV / scaledFromEye.w;
#else
	vec3 center = fromEye; // of the pixel
#endif
#if SKY
	result = warrenSkyPixel(fromEye);
#else
	// The textures are read first: after a discard, their derivatives would be undefined.
	vec4 surface = vec4(1.0);
	vec3 emitted = emissive.rgb;
	float occlusion = 1.0;
#if TEXTURED
	surface = warrenSample(image, uv);
	surface.rgb = warrenTexel(surface.rgb, DECODE_IMAGE);
#endif
#if GLOWING
	emitted *= warrenTexel(warrenSample(glow, warrenMapUV(uv, secondUV, usesSecondUV.x)).rgb, DECODE_GLOW);
#endif
#if OCCLUSION_MAPPED
	occlusion = mix(1.0, warrenSample(occlusionMap, warrenMapUV(uv, secondUV, usesSecondUV.w)).r, factors.w);
#endif
#if LIGHTMAPPED
	vec4 baked = texture(lightmap, lightUV);
#endif
#if PHONG
	// A lightmapped triangle comes with the normal of the side that is seen.
	point.normal = normalize(LIGHTMAPPED == 1 || gl_FrontFacing ? normal : -normal);
	point.shadingNormal = point.normal;
	point.metallic = factors.x;
	point.roughness = factors.y;
#if NORMAL_MAPPED
	point.shadingNormal = warrenApplyNormalMap(point.normal, center, warrenMapUV(uv, secondUV, usesSecondUV.z));
#endif
#if METAL_ROUGH_MAPPED
	vec4 metalRough = warrenSample(metalRoughMap, warrenMapUV(uv, secondUV, usesSecondUV.y));
	point.metallic *= metalRough.b;
	point.roughness *= metalRough.g;
#endif
#endif

	// Its colour.
#if CUT_OUT
	if (surface.a < emissive.w) {
		discard;
	}
	surface.a = 1.0;
#endif
#if VERTEX_COLOR
	surface.rgb *= warrenToLinear(pointColor.rgb);
#endif
#if VERTEX_ALPHA
	surface.a *= pointColor.a;
#endif
#if TINTED
	surface *= color;
#endif
#if SHADED
	surface = shade(surface, fromEye + eye.xyz, uv, eye.w);
#endif

	// Its light.
#if ROUGH_SHEEN
	const float sheen = 0.012; // its highlight, which is so broad and faint that it only keeps it from being black
	surface.rgb = max(surface.rgb, sheen);
#endif
#if PHONG
#if LIGHTMAPPED
	vec3 indirect = warrenLightmap(baked);
	float unsealed = 1.0 - baked.a;
#elif PROBED
	vec3 indirect = gl_FrontFacing ? frontLight : backLight;
	const float unsealed = 1.0;
#else
	vec3 indirect = ambient.rgb * (1.0 + dot(point.normal, ambientSlope.xyz));
	const float unsealed = 1.0;
#endif
	point.color = surface.rgb;
	point.at = fromEye;
	warrenBeginLights();
	surface.rgb = warrenFromSurroundings(indirect) * occlusion + warrenDirectLight() * unsealed;
#elif GAMMA_PRODUCT
	surface.rgb = warrenGammaProduct(surface.rgb, warrenLightmap(baked));
#elif LIGHTMAPPED
	surface.rgb *= warrenLightmap(baked) * occlusion;
#endif
#if TINTED
	surface.rgb += emitted;
#endif

	// What is seen of it.
#if TONE_MAPPED
	surface.rgb *= exposure.x;
#endif
#if FOGGY
	vec3 fogColor = ADDITIVE == 1 ? vec3(0.0) : fog.rgb; // what lies behind an additive surface has the fog's already
	surface.rgb = TONE_MAPPED == 1 ? surface.rgb : min(surface.rgb, 1.0);
	surface.rgb = mix(surface.rgb, fogColor, min(length(fromEye) * fog.w, 1.0));
#endif
#if TONE_MAPPED
	surface.rgb = warrenToneMap(surface.rgb);
#endif
#if LINEAR_OUTPUT
	result = surface;
#else
	result = vec4(warrenToSRGB(surface.rgb), surface.a);
#endif
#endif
}
