package geom

// Clip returns the range of t, within 0 to limit, for which from + t·direction
// lies in the box. If there is none, first is greater than last.
func (b Box) Clip(from, direction Vec, limit float64) (first, last float64) {
	if b.Empty() {
		return 1, 0
	}
	first, last = 0, limit
	for axis := range 3 {
		low := b.Min.Axis(axis) - from.Axis(axis)
		high := b.Max.Axis(axis) - from.Axis(axis)
		speed := direction.Axis(axis)
		if speed != 0 {
			first = max(first, min(low/speed, high/speed))
			last = min(last, max(low/speed, high/speed))
		} else if low > 0 || high < 0 {
			return 1, 0
		}
	}
	return first, last
}
