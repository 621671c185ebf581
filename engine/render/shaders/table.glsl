// Returns where an entry of a table lies in its texture.
ivec2 warrenTableTexel(int i) {
	return ivec2(i & (TABLE_WIDTH - 1), i >> TABLE_SHIFT);
}

