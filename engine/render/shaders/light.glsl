// The lamps and suns that shaders add. Package lighting describes the grid, the table and the shadow maps.
#if PHONG
uniform vec4 ambient;
uniform vec4 ambientSlope; // how it varies with the normal

// Returns how many texels from a surface its shadow is looked up.
vec3 warrenShadowOffset(vec3 n, float facing) {
	// Normal offset: without it, a surface would shadow itself. One that faces the light needs less.
	const float normalOffset = 1.5;
	const float facingRelief = 0.6;
	// The way to the eye is clear, so a step along it leaves the foot of a wall, where filtering reads both sides.
	const float eyeOffset = 1.5;
	return n * (normalOffset * (1.0 - facingRelief * facing)) + toEye * eyeOffset;
}

#if LAMPS
uniform sampler2D cells;
uniform sampler2D table;
uniform sampler2DShadow atlas;
uniform vec4 gridOrigin; // then 1/cell
uniform vec4 gridSize;   // then its first cell
uniform vec4 atlasTexel; // its width and height; w is the furthest that a near plane is from its lamp

// Undoes packShadowTile: returns a slot's corner in the atlas and the side of its tiles, in texels.
ivec3 warrenUnpackShadowTile(int code) {
	int x = code & ((1 << SLOT_X_BITS) - 1);
	int y = code >> SLOT_X_BITS & ((1 << SLOT_Y_BITS) - 1);
	int side = 1 << (code >> (SLOT_X_BITS + SLOT_Y_BITS));
	return ivec3(x, y, side) * SMALLEST_TILE;
}

// Looks a point up in a lamp's cube map, whose faces are tiles: a column for each axis, and a row for each sign.
// tiles is their corner, their side, and the depth of the near plane. Their far plane is at the lamp's range.
float warrenLampShadow(vec3 fromLamp, vec4 tiles, float inverseRange) {
	const float depthBias = 1.5 / 65535.0; // for the rounding of a 16-bit depth
	vec3 size = abs(fromLamp);
	bool isX = size.x >= max(size.y, size.z);
	bool isY = !isX && size.y >= size.z;
	vec3 inFace = isX ? fromLamp.yzx : isY ? fromLamp.zxy : fromLamp;
	vec2 tileCenter = vec2(isX ? 0.5 : isY ? 1.5 : 2.5, inFace.z < 0.0 ? 1.5 : 0.5);
	float inverseDepth = 1.0 / abs(inFace.z);
	vec2 at = tiles.xy + tileCenter * tiles.z + inFace.xy * (inverseDepth * (0.5 * tiles.z - 1.0));
	float depth = (1.0 - tiles.w * inverseDepth) / (1.0 - tiles.w * inverseRange) - depthBias;
	// texture() is undefined in a loop that pixels leave at different times.
	return textureLod(atlas, vec3(at * atlasTexel.xy, depth), 0.0);
}

// Adds the lamps that are listed for the grid cell that a point is in.
void warrenLamps(vec3 at, vec3 n) {
	const float minDistance2 = 1e-30; // a lamp may lie on the surface
	vec3 cell = clamp(floor((at - gridOrigin.xyz) * gridOrigin.w), vec3(0.0), gridSize.xyz - 1.0);
	int cellIndex = int(gridSize.w + cell.x + gridSize.x * (cell.y + gridSize.y * cell.z));
	int lamp = int(texelFetch(cells, warrenTableTexel(cellIndex), 0).r);
	vec4 position; // then 1/range, which is negative for the last lamp
	do { // the empty list is a lamp with no colour
		ivec2 row = warrenTableTexel(lamp);
		position = texelFetch(table, row, 0);
		vec4 light = texelFetch(table, row + ivec2(1, 0), 0);
		bool isInverseSquare = INVERSE_SQUARES == 1 && light.w < 0.0;
		int slot = isInverseSquare ? ~int(light.w) : int(light.w);
		vec4 tiles = vec4(warrenUnpackShadowTile(slot), min(NEAR_SHARE / abs(position.w), atlasTexel.w));

		vec3 toLamp = position.xyz - at;
		float distance2 = dot(toLamp, toLamp) + minDistance2;
		float inverseDistance = inversesqrt(distance2);
		float ofRange = distance2 * position.w * position.w; // squared
		float falloff = max(1.0 - (isInverseSquare ? ofRange * ofRange : ofRange), 0.0);
		vec3 toLight = toLamp * inverseDistance;
		float facing = dot(n, toLight);

		float texelSize = 2.0 * distance2 * inverseDistance / tiles.z;
		vec3 offset = texelSize * warrenShadowOffset(n, facing);
		falloff *= falloff * warrenLampShadow(offset - toLamp, tiles, abs(position.w));
		falloff /= isInverseSquare ? max(distance2, NEAREST_SQUARED) : 1.0;
#if SPOTS
		vec4 cone = texelFetch(table, row + ivec2(2, 0), 0);
		falloff *= smoothstep(0.0, 1.0, cone.w - dot(toLight, cone.xyz));
#endif
		warrenAddLight(light.rgb * falloff, toLight, facing);
		lamp += 2 + 2 * SPOTS;
	} while (position.w > 0.0);
}
#endif

#if SUNS
uniform sampler2DShadow sunMaps;
// Each sun has these rows:
//   its colour; 1/texels of a map
//   its right, and then its up; where the main eye lies along that
//   its back
// and then these for each of its cascades:
//   the centre along right and up; 1/width; how far from the main eye it serves
//   where depth starts along back; 1/depth
const int sunRows = 4 + 2 * CASCADES;
uniform vec4 suns[SUNS * sunRows];

void warrenSun(int i, vec3 at, vec3 n) {
	int first = sunRows * i;
	vec4 light = suns[first];
	vec4 right = suns[first + 1];
	vec4 up = suns[first + 2];
	vec3 back = suns[first + 3].xyz;

	// Choose the finest cascade that serves the point.
	float fromMainEye = max(abs(dot(at, right.xyz) - right.w), abs(dot(at, up.xyz) - up.w));
	vec4 cascade = suns[first + 4];
	vec2 depthRange = suns[first + 5].xy;
	float column = 0.0;
	for (int k = 1; k < CASCADES; k++) {
		bool beyond = fromMainEye > cascade.w;
		cascade = beyond ? suns[first + 4 + 2 * k] : cascade;
		depthRange = beyond ? suns[first + 5 + 2 * k].xy : depthRange;
		column = beyond ? float(k) : column;
	}

	float facing = dot(n, back);
	float texelSize = light.w;
	at += 2.0 * texelSize / cascade.z * warrenShadowOffset(n, facing);
	vec2 inMap = (vec2(dot(at, right.xyz), dot(at, up.xyz)) - cascade.xy) * cascade.z * 0.5 + 0.5;
	vec2 inTexture = (clamp(inMap, texelSize, 1.0 - texelSize) + vec2(column, float(i))) / vec2(CASCADES, SUNS);
	const float depthBias = 2e-6; // for rounding, by which a surface would shadow itself
	float depth = (depthRange.x - dot(at, back)) * depthRange.y - depthBias;
	float visibility = texture(sunMaps, vec3(inTexture, depth));
	warrenAddLight(light.rgb * visibility, back, facing);
}
#endif

// Returns what leaves the point, of the light of the lamps and suns.
vec3 warrenDirectLight() {
#if LAMPS
	warrenLamps(point.at, point.normal);
#endif
#if SUNS
	for (int i = 0; i < SUNS; i++) {
		warrenSun(i, point.at, point.normal);
	}
#endif
	return warrenFromLights();
}
#endif
