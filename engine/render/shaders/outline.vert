// A convex polygon on the screen: an opening, or the whole of it.
uniform vec4 corners[MAX_OUTLINE_CORNERS];
uniform vec4 model[3]; // from the screen to directions from the eye

out vec3 fromEye;
invariant gl_Position;

void main() {
	gl_Position = corners[gl_VertexID];
	vec4 screen = vec4(gl_Position.xy, -1.0, 0.0);
	fromEye = vec3(dot(model[0], screen), dot(model[1], screen), dot(model[2], screen));
}
