uniform sampler2D image;
uniform sampler2D glow;
uniform vec4 color;
uniform vec4 emissive;
uniform vec4 eye; // in the world; then the time
uniform vec4 fog; // its colour; then 1/range

in vec2 uv;
in vec3 fromEye;
in vec3 normal;
in vec3 paint;
out vec4 result;

#if SHADED
vec4 shade(vec4 color, vec3 position, vec2 uv, float time);
#endif

void main() {
#if SKY
	result = vec4(warrenSky(fromEye), 1.0);
#else
	vec4 surface = vec4(1.0);
	vec3 own = emissive.rgb;
#if TEXTURED
	surface = texture(image, uv);
	surface.rgb = warrenTexel(surface.rgb);
#endif
#if GLOWING
	own *= warrenTexel(texture(glow, uv).rgb);
#endif
#if CUT_OUT
	if (surface.a < 0.5) discard;
	surface.a = 1.0;
#endif
#if PAINTED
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
	result = vec4(warrenShown(surface.rgb), surface.a);
#endif
}
