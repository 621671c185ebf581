uniform vec4 color;

in vec3 fromEye;
out vec4 result;

void main() {
#if SKY
	result = warrenSkyPixel(fromEye);
#else
	result = color;
#endif
}
