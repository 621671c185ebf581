uniform sampler2D image;
uniform sampler2D glow;
uniform vec4 color;
uniform vec4 emissive;
uniform vec4 eye; // in the world; then the time
uniform vec4 fog; // its colour; then 1/range

#if MULTISAMPLED
// The vertex shader says why these are scaled.
in vec3 scaledUV;
centroid in vec4 scaledFromEye;
centroid in vec3 normal;
centroid in vec3 scaledColor;
centroid in vec2 scaledLightUV;
#else
in vec2 uv;
in vec3 fromEye;
in vec3 normal;
in vec3 pointColor;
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

void main() {
#if MULTISAMPLED
	vec2 uv = scaledUV.xy / scaledUV.z;
	vec3 fromEye = scaledFromEye.xyz / scaledFromEye.w;
	vec3 pointColor = scaledColor / scaledFromEye.w;
	vec2 lightUV = scaledLightUV / scaledFromEye.w;
#endif
#if SKY
	result = vec4(warrenSky(fromEye), 1.0);
#else
	vec4 surface = vec4(1.0);
	vec3 emitted = emissive.rgb;
#if TEXTURED
	surface = warrenSample(image, uv);
	surface.rgb = warrenTexel(surface.rgb, DECODE_IMAGE);
#endif
#if GLOWING
	emitted *= warrenTexel(warrenSample(glow, uv).rgb, DECODE_GLOW);
#endif
#if CUT_OUT
	const float alphaCutoff = 0.5;
	if (surface.a < alphaCutoff) {
		discard;
	}
	surface.a = 1.0;
#endif
#if VERTEX_COLOR
	surface.rgb *= warrenToLinear(pointColor);
#endif
#if TINTED
	surface *= color;
#endif
#if SHADED
	surface = shade(surface, fromEye + eye.xyz, uv, eye.w);
#endif
#if LIGHTMAPPED
	vec4 baked = texture(lightmap, lightUV);
#endif
#if PHONG && LIGHTMAPPED
	// The normal is that of the side which is seen. Where alpha is full, no lamp reaches.
	vec3 indirect = warrenLightmap(baked);
	surface.rgb = mix(warrenLit(surface.rgb, indirect, fromEye, normalize(normal)), surface.rgb * indirect, baked.a);
#elif PHONG
#if PROBED
	vec3 indirect = gl_FrontFacing ? frontLight : backLight;
#else
	vec3 indirect = ambient.rgb;
#endif
	surface.rgb = warrenLit(surface.rgb, indirect, fromEye, normalize(gl_FrontFacing ? normal : -normal));
#elif GAMMA_PRODUCT
	surface.rgb = warrenGammaProduct(surface.rgb, warrenLightmap(baked));
#elif LIGHTMAPPED
	surface.rgb *= warrenLightmap(baked);
#endif
#if TINTED
	surface.rgb += emitted;
#endif
#if FOGGY
	vec3 fogColor = ADDITIVE == 1 ? vec3(0.0) : fog.rgb; // what lies behind an additive surface has the fog's already
	surface.rgb = mix(min(surface.rgb, 1.0), fogColor, min(length(fromEye) * fog.w, 1.0));
#endif
#if LINEAR_OUTPUT
	result = surface;
#else
	result = vec4(warrenToSRGB(surface.rgb), surface.a);
#endif
#endif
}
