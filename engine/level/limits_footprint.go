package level

import (
	"fmt"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// footprint is the memory that a level takes, without its pictures. It is in
// bytes, as floats, because copies of copies could overflow an integer.
type footprint struct{ meshes, largestSector, entities, materials float64 }

func (f footprint) total() float64 { return f.meshes + f.largestSector + f.entities + f.materials }

func (f *File) meshCost() (bytes int64) {
	for _, s := range f.Sectors {
		if s.Mesh != nil {
			bytes += meshCost(s.Mesh.Len(), len(s.Mesh.Points))
		}
	}
	return bytes
}

// footprint reckons a level of that size, which has every INCLUDE expanded.
func (l *Level) footprint(expanded size) footprint {
	sum := footprint{entities: expanded.entities*entityCost + expanded.contents*contentCost}
	const largeSector = 1 << 16 // triangles; for smaller ones triangleCost has room enough
	materials := map[*mesh.Material]bool{}
	for _, f := range l.files {
		sum.meshes += float64(f.meshCost())
		for _, s := range f.Sectors {
			sum.entities += float64(len(s.Includes)) * contentCost
			if s.Mesh.Len() > largeSector {
				sharedCorners := 3*s.Mesh.Len() - len(s.Mesh.Points)
				sum.meshes += s.Mesh.CreasedShare() * float64(sharedCorners) * creasedCornerCost
			}
			if s.Mesh != nil {
				sum.largestSector = max(sum.largestSector, float64(buildCost(s.Mesh.Len(), len(s.Mesh.Points))))
			}
		}
		for m := range f.materials {
			materials[m] = true
		}
	}
	sum.materials = float64(len(materials)) * materialCost
	return sum
}

// checkMemory fits the textures into what the rest of the level leaves, and reports whether there is room for all.
func (ld *load) checkMemory(expanded size) bool {
	used, limit := ld.level.footprint(expanded), float64(memoryLimit())
	pictures := float64(ld.pool.fit(int64(max(0, limit-used.total()))))
	switch {
	case used.total()+pictures <= limit:
		return true
	case pictures > used.total():
		ld.budget.exceed(text.Place{}, "pictures")
	case used.entities > used.total()/2:
		ld.budget.exceed(text.Place{}, fmt.Sprintf("entities (%.0f with every INCLUDE expanded)", expanded.entities))
	default:
		ld.budget.exceed(text.Place{}, "triangles and vertices")
	}
	return false
}

func (ld *load) reportScaling(name string) {
	if n := len(ld.pool.halved); n > 0 {
		const message = "to fit the limit of %s of memory, the largest pictures are scaled down: %d of them"
		ld.level.report(problem(name, text.Warning, fmt.Sprintf(message, gigabytes(memoryLimit()), n)))
	}
}
