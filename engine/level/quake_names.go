package level

// These are the names by which quake_entities.go calls the rest of the map reader.

type wardrobe = materialSource

func newWardrobe(r *reader, worldspawn *mapEntity) *wardrobe { return newMaterialSource(r, worldspawn) }

func (s *materialSource) dress(b *brush, passable bool) bool { return s.assignMaterials(b, passable) }

func (v *converter) weather(worldspawn *mapEntity) { v.readEnvironment(worldspawn) }
