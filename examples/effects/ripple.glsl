// Twists a wall about the vertical line x = 0, z = -1.5, and sends rings across it.
vec3 displace(vec3 position, vec3 normal, vec2 uv, float time) {
	vec2 arm = position.xz - vec2(0.0, -1.5);
	float twist = 0.22 * (position.y - 1.5) * cos(0.7 * time);
	position.xz += mat2(cos(twist), sin(twist), -sin(twist), cos(twist)) * arm - arm;
	return position + normal * 0.07 * sin(7.0 * length(2.0 * uv - vec2(2.0, 1.5)) - 3.0 * time);
}
