// Deforms a rigged mesh: first by its morph targets, and then by its joints. See poses.go.
#if SKINNED || MORPHED
layout(std140) uniform Pose {
#if MORPHED
	vec4 warrenActiveMorphs[MAX_MORPHS]; // where a target starts in the table, and its weight; 0 after the last
#endif
#if SKINNED
	vec4 warrenJoints[3 * MAX_JOINTS];
#endif
};
#endif

#if MORPHED
uniform sampler2D morphs; // for each target and each point, the offset of its position and that of its normal

void warrenMorph(inout vec3 position, inout vec3 normal) {
	for (int i = 0; i < MAX_MORPHS && warrenActiveMorphs[i].y != 0.0; i++) {
		ivec2 texel = warrenTableTexel(int(warrenActiveMorphs[i].x) + 2 * int(vertexMorphPoint));
		position += warrenActiveMorphs[i].y * texelFetch(morphs, texel, 0).xyz;
		normal += warrenActiveMorphs[i].y * texelFetch(morphs, texel + ivec2(1, 0), 0).xyz;
	}
}
#endif

#if SKINNED
// Returns the weighted sum of four joints' matrices, with their rows for columns.
mat3x4 warrenBlendJoints(vec4 joints, vec4 weights) {
	ivec4 first = 3 * ivec4(joints * 255.0 + 0.5); // a joint's number comes as a share of 255
	mat3x4 sum = mat3x4(0.0);
	for (int k = 0; k < 4; k++) {
		sum += weights[k] * mat3x4(warrenJoints[first[k]], warrenJoints[first[k] + 1], warrenJoints[first[k] + 2]);
	}
	return sum;
}

void warrenSkin(inout vec3 position, inout vec3 normal) {
	mat3x4 rows = warrenBlendJoints(vertexJoints, vertexWeights);
#if MORE_JOINTS
	rows += warrenBlendJoints(vertexMoreJoints, vertexMoreWeights);
#endif
	position = vec4(position, 1.0) * rows;
	normal = vec4(normal, 0.0) * rows;
}
#endif

void warrenDeform(inout vec3 position, inout vec3 normal) {
#if MORPHED
	warrenMorph(position, normal);
#endif
#if SKINNED
	warrenSkin(position, normal);
#endif
}

