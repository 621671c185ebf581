// Positions are made relative to the eye before anything else, so that they
// stay sharp far from the world's origin.
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 texel;
layout(location = 3) in vec4 vertexColor;
#if INSTANCED
layout(location = 4) in vec4 model[3];
#else
uniform vec4 model[3]; // rows
#endif
uniform vec4 origin; // a point near the eye, in the mesh's own space
uniform mat4 projection;

out vec2 uv;
#if COLOURED
out vec3 shade;
#endif

void main() {
	vec4 local = vec4(position - origin.xyz, 1.0);
	vec3 fromEye = vec3(dot(model[0], local), dot(model[1], local), dot(model[2], local));
	gl_Position = projection * vec4(fromEye, 1.0);
	uv = texel;
#if COLOURED
	shade = vertexColor.rgb;
#endif
}
