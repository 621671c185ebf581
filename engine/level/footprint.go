package level

import (
	"fmt"

	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/level/internal/memory"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// footprint is the memory that a level takes, without its pictures. It is in
// bytes, as floats, because copies of copies could overflow an integer.
type footprint struct{ meshes, largestSector, entities, materials, clips float64 }

func (f footprint) total() float64 {
	return f.meshes + f.largestSector + f.entities + f.materials + f.clips
}

// footprint estimates a level of that size, which has every INCLUDE expanded.
func (l *Level) footprint(expanded size) footprint {
	sum := footprint{entities: expanded.entities*memory.EntityCost + expanded.contents*memory.ContentCost}
	const largeSector = 1 << 16 // triangles; for smaller ones the cost of a triangle already covers the creases
	materials := map[*mesh.Material]bool{}
	for _, f := range l.files {
		sum.meshes += float64(load.MeshCost(f.Sectors))
		sum.clips += float64(load.ModelCost(f.Model()))
		for _, s := range f.Sectors {
			sum.entities += float64(len(s.Includes)) * memory.ContentCost
		}
		for m := range load.Meshes(f.Sectors) {
			if m.Len() > largeSector {
				sharedCorners := 3*m.Len() - len(m.Points)
				sum.meshes += m.CreasedShare() * float64(sharedCorners) * memory.CreasedCornerCost
			}
			sum.largestSector = max(sum.largestSector, float64(memory.BuildCost(m.Len(), len(m.Points))))
		}
		for m := range load.Materials(f.Sectors) {
			materials[m] = true
		}
	}
	sum.materials = float64(len(materials)) * memory.MaterialCost
	return sum
}

// checkMemory fits the textures into what the rest of the level leaves, and reports whether there is room for all.
func (ld *loading) checkMemory(expanded size) bool {
	used := ld.level.footprint(expanded)
	limit := float64(memory.Limit())
	pictures := float64(ld.session.Pool.Fit(int64(max(0, limit-used.total()))))
	switch {
	case used.total()+pictures <= limit:
		return true
	case pictures > used.total():
		ld.session.Budget.Refuse(text.Place{}, "pictures")
	case used.clips > used.total()/2:
		ld.session.Budget.Refuse(text.Place{}, "animation keys")
	case used.entities > used.total()/2:
		ld.session.Budget.Refuse(text.Place{},
			fmt.Sprintf("entities (%.0f with every INCLUDE expanded)", expanded.entities))
	default:
		ld.session.Budget.Refuse(text.Place{}, "triangles and vertices")
	}
	return false
}

func (ld *loading) reportScaling(name string) {
	if n := ld.session.Pool.Scaled(); n > 0 {
		const message = "to fit the limit of %s of memory, the largest pictures are scaled down: %d of them"
		ld.level.report(problem(name, text.Warning, fmt.Sprintf(message, memory.Gigabytes(memory.Limit()), n)))
	}
}
