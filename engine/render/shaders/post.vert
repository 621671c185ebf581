// The whole screen, as a fan of four corners.
out vec2 uv;

void main() {
	const vec2 corners[4] = vec2[](vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 1));
	uv = corners[gl_VertexID];
	gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}
