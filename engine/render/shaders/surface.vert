// Positions are made relative to the eye before anything else, so that they
// stay sharp far from the world's origin.
// Package vertex declares the inputs: vertexPosition, vertexUV and so on.
#if INSTANCED
layout(location = INSTANCE_LOCATION) in vec4 model[3];
#else
uniform vec4 model[3]; // rows
#endif
uniform vec4 origin; // a point near the eye, in the mesh's own space
uniform mat4 projection;
uniform vec4 clip;      // the plane of the opening that this view is seen through
uniform vec4 clipSlack; // x is how far from it a vertex counts as lying in it
uniform vec4 eye;    // in the world; then the time
uniform vec4 custom; // x is the furthest that displace may move a vertex

#if MULTISAMPLED
// A pixel's centre may lie outside the triangle. Values taken there would be from the far side
// of a wall, and its light would show as a line along every seam. Texture coordinates stay at the
// centre, since mipmaps are chosen by their differences.
//
// Given both kinds, llvmpipe corrects one kind for perspective at the other's place. That scales
// all of its values alike, so a 1 goes with each kind, for the fragment shader to divide by.
out vec3 scaledUV;
out vec2 scaledSecondUV;
out vec3 scaledCenter;
centroid out vec4 scaledFromEye;
centroid out vec3 normal;
centroid out vec4 scaledColor;
centroid out vec2 scaledLightUV;
#else
out vec2 uv;
out vec2 secondUV;
out vec3 fromEye;
out vec3 normal;
out vec4 pointColor;
out vec2 lightUV;
#endif
uniform vec4 lightmapTexel; // its width and height, as shares of the atlas

#if PROBED
uniform vec4 probe[6]; // the light from +X, -X, +Y, -Y, +Z and -Z
out vec3 frontLight;
out vec3 backLight;

vec3 warrenProbe(vec3 n) {
	vec3 positive = max(n, 0.0) * n;
	vec3 negative = min(n, 0.0) * n;
	return (positive.x * probe[0] + negative.x * probe[1] + positive.y * probe[2] + negative.y * probe[3] +
		positive.z * probe[4] + negative.z * probe[5]).rgb;
}
#endif

#if DISPLACED
vec3 displace(vec3 position, vec3 normal, vec2 uv, float time);

// Returns where a vertex moves to, which is no further than culling allows for.
vec3 warrenDisplaced(vec3 p, vec3 n) {
	const float minLength = 1e-20; // keeps a vertex that stays put from dividing by zero
	vec3 offset = displace(p + eye.xyz, n, vertexUV, eye.w) - (p + eye.xyz);
	return p + offset * min(1.0, custom.x / max(length(offset), minLength));
}
#endif

void main() {
	vec3 position = vertexPosition.xyz;
	vec3 localNormal = vertexNormal;
	warrenDeform(position, localNormal);
	vec4 local = vec4(position - origin.xyz, 1.0);
	vec3 at = vec3(dot(model[0], local), dot(model[1], local), dot(model[2], local));
#if PHONG || DISPLACED
	// Normals are transformed by the cofactor matrix, which is the inverse transpose but for its scale.
	vec3 x = model[0].xyz;
	vec3 y = model[1].xyz;
	vec3 z = model[2].xyz;
	vec3 n = normalize(localNormal * mat3(cross(y, z), cross(z, x), cross(x, y)) * sign(dot(x, cross(y, z))));
#if DISPLACED
	// The new normal comes from finite differences along two tangents.
	const float stepShare = 0.05; // of the furthest that a vertex may move
	vec3 notParallel = abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0);
	vec3 tangent = normalize(cross(notParallel, n)) * custom.x * stepShare;
	vec3 moved = warrenDisplaced(at, n);
	n = normalize(cross(warrenDisplaced(at + tangent, n) - moved, warrenDisplaced(at + cross(n, tangent), n) - moved));
	at = moved;
#endif
	normal = n;
#endif
#if PROBED
	frontLight = warrenProbe(normalize(localNormal));
	backLight = warrenProbe(-normalize(localNormal));
#endif
#if MULTISAMPLED
	scaledUV = vec3(vertexUV, vertexPosition.w);
	scaledFromEye = vec4(at, vertexPosition.w);
	scaledSecondUV = vertexSecondUV;
	scaledCenter = at;
	scaledColor = vertexColor;
	scaledLightUV = vertexLightUV * lightmapTexel.xy;
#else
	uv = vertexUV;
	fromEye = at;
	secondUV = vertexSecondUV;
	pointColor = vertexColor;
	lightUV = vertexLightUV * lightmapTexel.xy;
#endif
#if CLIPPED
	// What crosses the opening or ends at it is drawn to a little behind it, or a crack would show along its edge.
	// A wall that is flush with it has every vertex in its plane, and is cut away whole.
	const float justOutside = -1e-3; // of the slack
	float height = dot(clip, vec4(at, 1.0));
	float slack = clipSlack.x;
	bool inPlane = abs(height) <= slack;
	gl_ClipDistance[0] = inPlane ? justOutside * slack : height + slack;
	at -= inPlane ? clip.xyz * (height + slack) : vec3(0.0);
#endif
	gl_Position = projection * vec4(at, 1.0);
}
