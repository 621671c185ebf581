package quake

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/warren/warren/engine/level/internal/picture"
)

// shaderScript is the little that is used of one of Quake 3's shaders, which
// stand in scripts/*.shader and say what a texture's name means:
//
//	textures/liquids/pool
//	{
//		surfaceparm water
//		{
//			map textures/liquids/ripples.tga
//		}
//	}
type shaderScript struct {
	parms       []string // the words after surfaceparm
	twoSided    bool
	blended     bool // its first stage is blended with what lies behind
	diffuseMaps []string
	editorImage []string
	stageMaps   []string
}

// shaderScript returns the shader of a texture's name, or nil. The scripts are read on first use.
func (s *textureSource) shaderScript(name string) *shaderScript {
	if s.shaders != nil {
		return s.shaders[name]
	}
	s.shaders = map[string]*shaderScript{}
	for _, folder := range s.gameFolders("scripts") {
		listing := s.Files.List(folder)
		for _, lowerCase := range slices.Sorted(maps.Keys(listing)) {
			if path.Ext(lowerCase) != ".shader" {
				continue
			}
			file := path.Join(folder, listing[lowerCase][0])
			s.DependOn(file)
			// The folder may be some other program's, so what cannot be read is passed over.
			data, _ := s.Files.ReadFile(file)
			parseShaderScripts(string(data), s.shaders)
		}
	}
	return s.shaders[name]
}

var spaceOutBraces = strings.NewReplacer("{", "\n{\n", "}", "\n}\n")

// parseShaderScripts adds a file's shaders to those known. Of two with one name, the first stays.
func parseShaderScripts(source string, known map[string]*shaderScript) {
	script := &shaderScript{}
	depth, stage := 0, 0
	for line := range strings.Lines(strings.ToLower(source)) {
		line, _, _ = strings.Cut(line, "//")
		for statement := range strings.Lines(spaceOutBraces.Replace(line)) {
			words := strings.Fields(statement)
			switch {
			case len(words) == 0:
			case words[0] == "{":
				depth++
				if depth == 2 {
					stage++
				}
			case words[0] == "}":
				depth = max(0, depth-1)
			case depth == 0:
				script = &shaderScript{}
				stage = 0
				if name := pictureName(words[0]); known[name] == nil {
					known[name] = script
				}
			case len(words) > 1:
				script.addStatement(words[0], words[1:], stage)
			}
		}
	}
}

func (s *shaderScript) addStatement(keyword string, arguments []string, stage int) {
	first := arguments[0]
	switch keyword {
	case "surfaceparm":
		s.parms = append(s.parms, first)
	case "skyparms":
		s.parms = append(s.parms, "sky")
	case "cull":
		s.twoSided = first == "none" || first == "disable" || first == "twosided"
	case "blendfunc":
		if stage == 1 {
			s.blended = !slices.Equal(arguments, []string{"gl_one", "gl_zero"})
		}
	case "diffusemap":
		s.diffuseMaps = append(s.diffuseMaps, pictureName(first))
	case "qer_editorimage":
		s.editorImage = append(s.editorImage, pictureName(first))
	case "map", "clampmap", "animmap":
		s.stageMaps = append(s.stageMaps, pictureName(arguments[len(arguments)-1]))
	}
}

// pictureName returns a path as a map would name it: relative to the textures folder, with no extension.
func pictureName(file string) string {
	file = strings.TrimPrefix(strings.Trim(file, "\"\ufeff"), "textures/")
	if extension := path.Ext(file); slices.Contains(picture.Extensions, extension) {
		return strings.TrimSuffix(file, extension)
	}
	return file
}

// pictures returns those that may stand for the shader, the best first.
func (s *shaderScript) pictures() []string {
	return slices.Concat(s.diffuseMaps, s.editorImage, s.stageMaps)
}

func (s *shaderScript) flags() faceFlags {
	has := func(parms ...string) bool {
		return slices.ContainsFunc(s.parms, func(parm string) bool { return slices.Contains(parms, parm) })
	}
	var flags faceFlags
	switch {
	case has("playerclip"): // which comes with nonsolid, because shots go through
	case has("lava"):
		flags = brushLiquid | faceLava
	case has("water", "slime"):
		flags = brushLiquid
	case has("origin", "fog", "areaportal"):
		return brushIgnored
	case has("nonsolid") && has("nodraw"):
		flags = brushNonSolid | brushHint
	case has("nonsolid"):
		flags = brushNonSolid
	}
	switch {
	case has("sky"):
		flags |= faceSky
	case has("nodraw"):
		flags |= faceNoDraw
	case has("trans") && s.blended && !flags.has(brushLiquid):
		flags |= faceBlended
	}
	if s.twoSided {
		flags |= faceTwoSided
	}
	return flags
}
