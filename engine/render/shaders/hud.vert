// Each instance is a canvas.Quad.
layout(location = INSTANCE_LOCATION) in vec4 quad[3];
uniform vec4 origin; // 2/size

out vec3 glyph; // a texel of the sheet; then 1 for a glyph, or 0 for a plain quad
out vec4 tint;

void main() {
	vec2 corner = vertexPosition.xy; // along the line from 0 to 1, and across it
	vec2 along = quad[0].zw - quad[0].xy;
	vec2 across = normalize(vec2(-along.y, along.x));
	float thickness = quad[1].x;
	vec2 at = quad[0].xy + along * corner.x + across * thickness * (corner.y - 0.5);
	gl_Position = vec4(at.x * origin.x - 1.0, 1.0 - at.y * origin.y, 0.0, 1.0);
	glyph = vec3(quad[1].zw + corner * vec2(along.x, thickness), quad[1].y);
	tint = quad[2];
}
