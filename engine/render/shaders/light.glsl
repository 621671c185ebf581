// Phong lighting. Package lighting describes the grid, the table and the shadow maps.
#if LIT
uniform vec4 ambient;
uniform vec4 specular; // its colour; then the exponent

vec3 diffuseSum, specularSum, mirrored;

void warrenAdd(vec3 light, vec3 toLight, float facing) {
	diffuseSum += light * max(facing, 0.0);
#if GLOSSY
	specularSum += light * (facing > 0.0 ? pow(max(dot(mirrored, toLight), 1e-6), specular.w) : 0.0);
#endif
}

// A surface is lifted this many texels off itself before it is looked up, so that it does not shadow itself.
const float lift = 1.5;

#if LAMPS
uniform sampler2D cells, table;
uniform sampler2DShadow atlas;
uniform vec4 gridOrigin; // then 1/cell
uniform vec4 gridSize;   // then its first cell
uniform vec4 atlasTexel;

ivec2 warrenWrapped(int i) { return ivec2(i & (TABLE_WIDTH - 1), i >> TABLE_SHIFT); }

// Returns a slot's corner in the atlas and the side of its tiles, in texels.
ivec3 warrenUnpackSlot(int code) {
	int x = code & ((1 << SLOT_X_BITS) - 1);
	int y = code >> SLOT_X_BITS & ((1 << SLOT_Y_BITS) - 1);
	return ivec3(x, y, 1 << (code >> (SLOT_X_BITS + SLOT_Y_BITS))) * 16;
}

float warrenLampShadow(vec3 way, vec4 tiles) {
	vec3 size = abs(way);
	bool isX = size.x >= max(size.y, size.z), isY = !isX && size.y >= size.z;
	vec3 turned = isX ? way.yzx : isY ? way.zxy : way;
	vec2 tile = vec2(isX ? 0.5 : isY ? 1.5 : 2.5, turned.z < 0.0 ? 1.5 : 0.5);
	float inverse = 1.0 / abs(turned.z);
	vec2 at = tiles.xy + tile * tiles.z + turned.xy * (inverse * (0.5 * tiles.z - 1.0));
	return textureLod(atlas, vec3(at * atlasTexel.xy, (1.0 - tiles.w * inverse) / (1.0 - NEAR_SHARE) - 1.5 / 65535.0), 0.0); // texture is undefined in a loop that pixels leave at different times
}

void warrenLamps(vec3 at, vec3 n) {
	vec3 cell = clamp(floor((at - gridOrigin.xyz) * gridOrigin.w), vec3(0.0), gridSize.xyz - 1.0);
	int lamp = int(texelFetch(cells, warrenWrapped(int(gridSize.w + cell.x + gridSize.x * (cell.y + gridSize.y * cell.z))), 0).r);
	vec4 place;
	do { // the empty list is a lamp with no colour
		ivec2 row = warrenWrapped(lamp);
		place = texelFetch(table, row, 0);
		vec4 light = texelFetch(table, row + ivec2(1, 0), 0);
		vec4 tiles = vec4(warrenUnpackSlot(int(light.w)), NEAR_SHARE / abs(place.w));
		vec3 way = place.xyz - at;
		float distance2 = dot(way, way) + 1e-30, inverse = inversesqrt(distance2), fall = max(1.0 - distance2 * place.w * place.w, 0.0);
		vec3 toLight = way * inverse;
		float facing = dot(n, toLight), texel = 2.0 * distance2 * inverse / tiles.z;
		fall *= fall * warrenLampShadow(n * (texel * lift * (1.0 - 0.6 * facing)) - way, tiles);
#if SPOTS
		vec4 cone = texelFetch(table, row + ivec2(2, 0), 0);
		fall *= smoothstep(cone.w, mix(cone.w, 1.0, 0.25), -dot(toLight, cone.xyz));
#endif
		warrenAdd(light.rgb * fall, toLight, facing);
		lamp += 2 + 2 * SPOTS;
	} while (place.w > 0.0);
}
#endif

#if SUNS
uniform sampler2DShadow sunMaps;
// Each sun has these rows:
//   its colour; 1/texels of a map
//   its right, and then its up; where the main eye lies along that
//   its back
// and then these for each of its four maps:
//   the centre along right and up; 1/width; how far from the main eye it serves
//   where depth starts along back; 1/depth
const int sunRows = 12;
uniform vec4 suns[SUNS * sunRows];

void warrenSun(int i, vec3 at, vec3 n) {
	int first = sunRows * i;
	vec4 light = suns[first], right = suns[first + 1], up = suns[first + 2];
	vec3 back = suns[first + 3].xyz;
	float away = max(abs(dot(at, right.xyz) - right.w), abs(dot(at, up.xyz) - up.w));
	vec4 map = suns[first + 4];
	vec2 depth = suns[first + 5].xy;
	float column = 0.0;
	for (int k = 1; k < 4; k++) {
		bool beyond = away > map.w;
		map = beyond ? suns[first + 4 + 2 * k] : map;
		depth = beyond ? suns[first + 5 + 2 * k].xy : depth;
		column = beyond ? float(k) : column;
	}
	float facing = dot(n, back), texel = light.w;
	at += n * (2.0 * texel / map.z * lift * (1.0 - 0.6 * facing));
	vec2 place = (vec2(dot(at, right.xyz), dot(at, up.xyz)) - map.xy) * map.z * 0.5 + 0.5;
	place = (clamp(place, texel, 1.0 - texel) + vec2(column, float(i))) / vec2(4, SUNS);
	const float rounding = 2e-6; // of a depth, by which a surface would shadow itself
	float shown = texture(sunMaps, vec3(place, (depth.x - dot(at, back)) * depth.y - rounding));
	warrenAdd(light.rgb * shown, back, facing);
}
#endif

vec3 warrenLit(vec3 surface, vec3 at, vec3 n) {
	diffuseSum = ambient.rgb;
	specularSum = vec3(0.0);
	mirrored = reflect(normalize(at), n);
#if LAMPS
	warrenLamps(at, n);
#endif
#if SUNS
	for (int i = 0; i < SUNS; i++) warrenSun(i, at, n);
#endif
	return surface * diffuseSum + specular.rgb * specularSum;
}
#endif
