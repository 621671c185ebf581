uniform sampler2D image;
uniform vec4 color;
uniform vec4 emissive;

in vec2 uv;
#if COLOURED
in vec3 shade;
#endif
out vec4 result;

void main() {
	result = vec4(1.0);
#if TEXTURED
	result = texture(image, uv);
#endif
#if CUT_OUT
	if (result.a < 0.5) discard;
	result.a = 1.0;
#endif
#if COLOURED
	result.rgb *= shade;
#endif
#if TINTED
	result = result * color + vec4(emissive.rgb, 0.0);
#endif
}
