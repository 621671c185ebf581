uniform sampler2D sheet;

in vec3 glyph;
in vec4 tint;
out vec4 result;

void main() {
	result = tint;
#if TEXTURED
	result.a *= mix(1.0, texelFetch(sheet, ivec2(glyph.xy) * int(glyph.z + 0.5), 0).r, glyph.z);
#endif
}
