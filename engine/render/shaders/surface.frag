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
centroid in vec3 scaledPaint;
#else
in vec2 uv;
in vec3 fromEye;
in vec3 normal;
in vec3 paint;
#endif
out vec4 result;

#if SHADED
vec4 shade(vec4 color, vec3 position, vec2 uv, float time);
#endif

vec4 warrenSample(sampler2D picture, vec2 uv) {
#if ANISOTROPIC
	// Up to eight trilinear samples, in a row along the longer side of the pixel's footprint.
	vec2 size = vec2(textureSize(picture, 0)), across = dFdx(uv), up = dFdy(uv);
	float width = length(across * size), height = length(up * size), longer = max(width, height);
	int samples = clamp(int(min(longer / max(min(width, height), 1.0), 8.0) + 0.9), 1, 8);
	vec2 stride = (width > height ? across : up) / float(samples);
	float level = log2(max(longer / float(samples), 1e-6));
	vec4 sum = vec4(0.0);
	for (int i = 0; i < samples; i++) {
		sum += textureLod(picture, uv + stride * (float(i) - 0.5 * float(samples - 1)), level);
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
	vec3 paint = scaledPaint / scaledFromEye.w;
#endif
#if SKY
	result = vec4(warrenSky(fromEye), 1.0);
#else
	vec4 surface = vec4(1.0);
	vec3 own = emissive.rgb;
#if TEXTURED
	surface = warrenSample(image, uv);
	surface.rgb = warrenTexel(surface.rgb);
#endif
#if GLOWING
	own *= warrenTexel(warrenSample(glow, uv).rgb);
#endif
#if CUT_OUT
	if (surface.a < 0.5) discard;
	surface.a = 1.0;
#endif
#if VERTEX_COLOR
	surface.rgb *= warrenLinear(paint);
#endif
#if TINTED
	surface *= color;
#endif
#if SHADED
	surface = shade(surface, fromEye + eye.xyz, uv, eye.w);
#endif
#if LIT
	surface.rgb = warrenLit(surface.rgb, fromEye, normalize(gl_FrontFacing ? normal : -normal));
#endif
#if TINTED
	surface.rgb += own;
#endif
#if FOGGY
	surface.rgb = mix(min(surface.rgb, 1.0), fog.rgb, min(length(fromEye) * fog.w, 1.0));
#endif
#if LINEAR_OUTPUT
	result = surface;
#else
	result = vec4(warrenShown(surface.rgb), surface.a);
#endif
#endif
}
