package gltf

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/internal/text"
)

// This file refuses what Warren does not read, and says how to get something that it does.

const howToExport = "File > Export > glTF 2.0"

// ProjectFormat is the files of modelling programs, which people try in place of an export. It refuses them all.
var ProjectFormat = load.Format{Extensions: []string{".blend", ".fbx"}, Read: func(r *load.Reader) {
	extension := strings.ToLower(path.Ext(r.File))
	r.Errorf("Warren does not read %s files. Bring it into Blender, and export a .glb with %s", extension, howToExport)
}}

var supportedExtensions = []string{
	"EXT_mesh_gpu_instancing",
	"EXT_meshopt_compression",
	"EXT_texture_webp",
	"KHR_lights_punctual",
	"KHR_materials_emissive_strength",
	"KHR_materials_unlit",
	"KHR_mesh_quantization",
	"KHR_meshopt_compression",
	"KHR_texture_transform",
}

// checkSupport refuses a file that requires another extension. One that merely uses it must make sense without.
func (p *parser) checkSupport() error {
	for _, name := range p.doc.ExtensionsRequired {
		if !slices.Contains(supportedExtensions, name) {
			return fmt.Errorf("the file needs the extension %s, which Warren does not read. %s", text.Quote(name), remedy(name))
		}
	}
	return nil
}

func remedy(extension string) string {
	switch extension {
	case "KHR_draco_mesh_compression":
		return "Export it without Draco: in Blender, turn off Compression in " + howToExport
	case "KHR_texture_basisu":
		return "Export it with PNG, JPEG or WebP pictures in place of KTX2"
	case "KHR_materials_pbrSpecularGlossiness":
		return "Export it with metal and roughness: import it into Blender, and use " + howToExport
	}
	return "Export it again without that extension"
}

func (h *header) checkVersion() error {
	asset := h.Asset
	major, _, _ := strings.Cut(asset.Version, ".")
	switch {
	case asset.Version == "":
		return errors.New("this is not glTF 2.0: it has no asset.version. Export it again as glTF 2.0")
	case major != "2":
		return versionError(asset.Version)
	case asset.MinVersion != "" && asset.MinVersion != "2.0":
		return versionError(asset.MinVersion)
	}
	return nil
}

func versionError(version string) error {
	return fmt.Errorf("the file is glTF %.20s, which Warren does not read. Export it again as glTF 2.0", version)
}
