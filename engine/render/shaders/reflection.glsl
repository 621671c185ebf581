// How a surface answers to light: by Phong's model, or by glTF's. A light of 1 shows a matte surface that faces it as it is.
#if PHONG
uniform vec4 specular; // Phong's: its colour; then the exponent

// The point that is being lit.
struct Point {
	vec3 color;
	vec3 at;            // relative to the eye
	vec3 normal;        // of its triangle, on the side that is seen
	vec3 shadingNormal; // that, as a normal map bends it
	float metallic;
	float roughness;
};
Point point;

vec3 toEye;
vec3 reflected; // the ray from the eye, after the surface
vec3 diffuseSum;
vec3 specularSum;

void warrenBeginLights() {
	toEye = -normalize(point.at);
	reflected = reflect(-toEye, point.shadingNormal);
	diffuseSum = vec3(0.0);
	specularSum = vec3(0.0);
}

#if PBR
// Returns the share of light that is mirrored, by Schlick's approximation, at an angle with that cosine.
vec3 warrenFresnel(float cosine) {
	const float dielectric = 0.04; // what all but metals reflect head on
	float rest = 1.0 - clamp(cosine, 0.0, 1.0);
	float grazing = rest * rest * rest * rest * rest;
	return mix(mix(vec3(dielectric), point.color, point.metallic), vec3(1.0), grazing);
}

// Returns the highlight of microfacets with the GGX distribution, and Smith's masking.
vec3 warrenHighlight(vec3 toLight, float facing) {
	const float smoothest = 0.0525; // a sharper highlight would fall between pixels
	const float tiny = 1e-6;        // keeps grazing angles from dividing by zero
	float roughness = max(point.roughness, smoothest);
	float alpha = roughness * roughness;
	vec3 halfway = toLight + toEye;
	halfway *= inversesqrt(dot(halfway, halfway) + tiny * tiny);
	vec3 tilt = cross(point.shadingNormal, halfway); // its length is a sine, which is more precise than a cosine
	float sine2 = dot(tilt, tilt);
	float distribution = alpha / (sine2 + (1.0 - sine2) * alpha * alpha);
	float seen = abs(dot(point.shadingNormal, toEye));
	vec2 slopes = sqrt(mix(vec2(seen * seen, facing * facing), vec2(1.0), alpha * alpha));
	float masking = 0.5 / (facing * slopes.x + seen * slopes.y + tiny);
	return warrenFresnel(dot(toEye, halfway)) * (distribution * distribution * masking * facing);
}
#endif

// Adds one light. facing is the cosine between the triangle's normal and toLight.
void warrenAddLight(vec3 light, vec3 toLight, float facing) {
#if NORMAL_MAPPED
	const float fadeIn = 8.0; // a bump may face a light that is behind its triangle, and must not catch that
	light *= clamp(facing * fadeIn, 0.0, 1.0);
	facing = dot(point.shadingNormal, toLight);
#endif
	diffuseSum += light * max(facing, 0.0);
#if PBR
	specularSum += light * warrenHighlight(toLight, max(facing, 0.0));
#elif GLOSSY
	const float minCosine = 1e-6; // pow(0, 0) is undefined
	specularSum += light * (facing > 0.0 ? pow(max(dot(reflected, toLight), minCosine), specular.w) : 0.0);
#endif
}

// Returns what leaves the point, of the lights that have been added.
vec3 warrenFromLights() {
#if PBR
	return point.color * (1.0 - point.metallic) * diffuseSum + specularSum;
#else
	return point.color * diffuseSum + specular.rgb * specularSum;
#endif
}

// Returns what leaves the point, of all other light that falls on it. A smooth metal shows the sky in place of that.
vec3 warrenFromSurroundings(vec3 indirect) {
#if REFLECTS_SKY
	float dullness = min(point.roughness / MATTE_ROUGHNESS, 1.0);
	vec3 sky = warrenDecode(warrenSky(reflected, 2.0 * point.roughness * point.roughness));
	// What lies under the horizon is ground, and not sky.
	const float groundShare = 0.3;
	const float sharpestHorizon = 0.02;
	float horizonBlur = sharpestHorizon + point.roughness;
	sky *= PANORAMA == 1 ? 1.0 : mix(groundShare, 1.0, smoothstep(-horizonBlur, horizonBlur, reflected.y));
	vec3 mirrored = warrenFresnel(dot(point.shadingNormal, toEye)) * sky;
	return mix(point.color * indirect, mirrored, point.metallic * (1.0 - dullness * dullness));
#else
	return point.color * indirect;
#endif
}
#endif
