uniform vec4 color;

in vec3 fromEye;
out vec4 result;

void main() {
#if SKY
	result = vec4(warrenSky(fromEye), 1.0);
#else
	result = color;
#endif
}
