package quake

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"
)

// faceFlags say what a face is. Each game says so differently. This file
// translates a texture's name and Quake 2's bits. Quake 3's scripts are in
// shader.go, and what a brush entity's class says is in classes.go.
type faceFlags uint16

const (
	// These are about the face itself.
	faceNoDraw faceFlags = 1 << iota
	faceSky
	faceTwoSided
	faceTrans33 // a third opaque
	faceTrans66 // two thirds opaque
	faceBlended // translucent, by its picture's alpha if it has any
	faceLava    // a liquid that is opaque

	// These are about the whole brush, if any of its faces has them.
	brushLiquid
	brushNonSolid
	brushWindow
	brushClip    // solid, and no face is drawn
	brushHint    // left out, unless it has an ordinary face too
	brushIgnored // left out
)

// has reports whether any of the flags is set.
func (f faceFlags) has(flags faceFlags) bool { return f&flags != 0 }

// ordinary reports whether the face shows its texture as a wall does.
func (f faceFlags) ordinary() bool { return !f.has(faceNoDraw | faceSky | brushLiquid) }

// dialect is what a file shows of the game that it was made for.
type dialect struct {
	game, format    string // from TrenchBroom's opening comments, in lower case with no spaces
	hasQuake3Syntax bool   // brush primitives or patches
	hasCommonFolder bool   // textures in common/, where Quake 3 keeps its tools
}

func (d *dialect) noteComment(comment []byte) {
	label, value, found := bytes.Cut(comment, []byte(":"))
	if !found {
		return
	}
	name := strings.ToLower(strings.ReplaceAll(string(value), " ", ""))
	switch string(bytes.TrimSpace(label)) {
	case "Game":
		d.game = name
	case "Format":
		d.format = name
	}
}

func (d *dialect) declares(name string) bool {
	return strings.HasPrefix(d.format, name) || d.format == "" && strings.HasPrefix(d.game, name)
}

// meaningful returns those of a face's bits that can be taken for Quake 2's.
//
// Quake 3 has the same fields, but its compiler ignores them and its editors leave
// stale values there: plain walls often carry the bit that is Quake 2's sky. Where
// the game is only a guess, the content bits are kept, which mean much the same in both.
func (d *dialect) meaningful(bits quake2Bits) quake2Bits {
	const contradiction = q2Solid | q2Water | q2Lava
	switch {
	case bits.contents&contradiction == contradiction: // some other game's own use of the fields
		return quake2Bits{}
	case d.declares("quake2"):
		return bits
	case d.declares("quake3") || d.hasQuake3Syntax:
		return quake2Bits{}
	case d.hasCommonFolder:
		return quake2Bits{contents: bits.contents}
	}
	return bits
}

// quake2Bits are the content and surface flags that end a face, or else are stored in its texture.
type quake2Bits struct{ contents, surface uint32 }

// Quake 2's content flags.
const (
	q2Solid       = 0x1
	q2Window      = 0x2
	q2Aux         = 0x4
	q2Lava        = 0x8
	q2Slime       = 0x10
	q2Water       = 0x20
	q2Mist        = 0x40
	q2AreaPortal  = 0x8000
	q2PlayerClip  = 0x10000
	q2MonsterClip = 0x20000
	q2Origin      = 0x1000000

	// q2ToolContents would make a whole brush vanish. As in Quake 2's compiler, only the first face's count.
	q2ToolContents = q2AreaPortal | q2PlayerClip | q2MonsterClip | q2Origin
)

// Quake 2's surface flags.
const (
	q2Sky     = 0x4
	q2Trans33 = 0x10
	q2Trans66 = 0x20
	q2NoDraw  = 0x80
	q2Hint    = 0x100
	q2Skip    = 0x200
)

// addTo returns the flags of a face that has these bits, given those of its texture's name.
func (b quake2Bits) addTo(flags faceFlags) faceFlags {
	blocksPlayer := b.contents&(q2Solid|q2Window|q2PlayerClip) != 0
	switch {
	case b.contents&(q2Origin|q2AreaPortal) != 0:
		flags |= brushIgnored
	case b.contents&(q2PlayerClip|q2MonsterClip) != 0 && blocksPlayer:
		flags |= brushClip
	case b.contents&q2MonsterClip != 0:
		flags |= brushIgnored
	case b.contents&q2Window != 0:
		flags |= brushWindow
	case blocksPlayer:
	case b.contents&q2Lava != 0:
		flags |= brushLiquid | faceLava
	case b.contents&(q2Water|q2Slime) != 0:
		flags |= brushLiquid
	case b.contents&(q2Mist|q2Aux) != 0:
		flags |= brushNonSolid | faceTwoSided
	}
	switch {
	case b.surface&(q2Hint|q2Skip) != 0:
		flags |= faceNoDraw | brushHint
	case b.surface&q2Sky != 0: // which usually has q2NoDraw too
		flags |= faceSky
	case b.surface&q2NoDraw != 0:
		flags |= faceNoDraw
	case b.surface&q2Trans33 != 0:
		flags |= faceTrans33
	case b.surface&q2Trans66 != 0:
		flags |= faceTrans66
	}
	return flags
}

type textureRule struct {
	pattern *regexp.Regexp
	flags   faceFlags
}

// textureRules give the flags that a texture's name stands for. The first match counts.
// A tool whose name is an everyday word, such as ladder, is one only in a game's folder of tools.
var textureRules = sync.OnceValue(func() []textureRule {
	return []textureRule{
		{inAnyFolder(`origin|boundingbox`), faceNoDraw | brushIgnored},
		{inAnyFolder(`hint|hintskip|(aaa)?trigger|(area|cluster|anti)portal|lightgrid`), faceNoDraw | brushHint},
		{inAnyFolder(`(monster|bot|npc)_?clip|clip_?mon(ster)?|do_?not_?enter|nodrop`), faceNoDraw | brushHint},
		{inAnyFolder(`nodraw_?nonsolid|caulk_?nonsolid|contentempty|noclip`), faceNoDraw | brushNonSolid},
		{inAnyFolder(`(water|slime|lava)_?caulk|caulk_?(water|slime|lava)|nodrawwater|contentwater`),
			faceNoDraw | brushLiquid},
		{inToolFolder(`skip|.*hint.*|no.*build|alpha_?\d+|visportal|aas.*|trig.+`), faceNoDraw | brushHint},
		{inAnyFolder(`skip|null|nodraw|caulk|bevel|solidhint|bevelhint`), faceNoDraw},
		{inAnyFolder(`(player|weap|weapon|full|missile|metal)?_?clip|cliphull\d|clipbevel.*`), faceNoDraw},
		{inToolFolder(`.*clip.*|.*caulk.*|nodraw.*|ladder|slick|cushion|invisible|outside|collision`), faceNoDraw},
		{inAnyFolder(`[*!].*skip`), faceNoDraw | brushLiquid},
		{inAnyFolder(`[*!].*(lava|tele).*`), brushLiquid | faceLava},
		{inAnyFolder(`[*!].*`), brushLiquid},
		// Not skyscraper or skylight.
		{inAnyFolder(`(env_)?sky(box|dome)?([^a-z/].*)?`), faceSky},
		{regexp.MustCompile(`^skies/`), faceSky},
	}
})

func inAnyFolder(names string) *regexp.Regexp {
	return regexp.MustCompile(`(^|/)(` + strings.ReplaceAll(names, ".", "[^/]") + `)$`)
}

// inToolFolder matches in Quake 3's folder, in Doom 3's, and in Quake 2's e1u1 to e3u3.
func inToolFolder(names string) *regexp.Regexp {
	return regexp.MustCompile(`^(common|editor|e\du\d)/(` + names + `)$`)
}

// flagsOfName returns what a texture's name says, as Quake spells it.
func flagsOfName(name string) faceFlags {
	for _, rule := range textureRules() {
		if rule.pattern.MatchString(name) {
			return rule.flags
		}
	}
	return 0
}

// flagsOfWADName adds the rules that hold only for the textures of a WAD, whose authors knew them.
func flagsOfWADName(name string, halfLife bool) faceFlags {
	base := path.Base(name)
	switch {
	case strings.HasPrefix(base, "sky"):
		return faceSky
	case strings.HasPrefix(base, "water") && halfLife:
		return brushLiquid
	}
	return 0
}
