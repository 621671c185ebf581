package gltf

import (
	"encoding/json/jsontext"
	"errors"
	"math"
	"strconv"
)

// This file declares as much of glTF's JSON as Warren reads.
// A pointer stands for a member that is optional and whose default is not zero.

// integer is an index, a count or a size, and is never negative. The specification lets 3 be written 3.0.
type integer int

var errNotInteger = errors.New("it must be a whole number from 0 to 4294967295")

// UnmarshalJSON implements json.Unmarshaler.
func (i *integer) UnmarshalJSON(data []byte) error {
	number, err := strconv.ParseFloat(string(data), 64)
	if err != nil || number < 0 || number > math.MaxUint32 || number != math.Trunc(number) {
		return errNotInteger
	}
	*i = integer(number)
	return nil
}

// header is the part that every version of glTF has.
type header struct {
	Asset struct {
		Version    string `json:"version"`
		MinVersion string `json:"minVersion"`
		Generator  string `json:"generator"`
	} `json:"asset"`
}

type document struct {
	header
	ExtensionsRequired []string     `json:"extensionsRequired"`
	Scene              *integer     `json:"scene"`
	Scenes             []sceneRoots `json:"scenes"`
	Nodes              []node       `json:"nodes"`
	Meshes             []meshParts  `json:"meshes"`
	Skins              []skin       `json:"skins"`
	Animations         []animation  `json:"animations"`
	Materials          []material   `json:"materials"`
	Textures           []texture    `json:"textures"`
	Images             []imageFile  `json:"images"`
	Samplers           []sampler    `json:"samplers"`
	Accessors          []accessor   `json:"accessors"`
	BufferViews        []bufferView `json:"bufferViews"`
	Buffers            []buffer     `json:"buffers"`
	Extensions         struct {
		Punctual struct {
			Lights []light `json:"lights"`
		} `json:"KHR_lights_punctual"`
	} `json:"extensions"`
}

type sceneRoots struct {
	Nodes []integer `json:"nodes"`
}

type node struct {
	Name        string         `json:"name"`
	Children    []integer      `json:"children"`
	Matrix      *[16]float64   `json:"matrix"`
	Translation [3]float64     `json:"translation"`
	Rotation    *[4]float64    `json:"rotation"`
	Scale       *[3]float64    `json:"scale"`
	Mesh        *integer       `json:"mesh"`
	Skin        *integer       `json:"skin"`
	Weights     []float32      `json:"weights"`
	Extras      jsontext.Value `json:"extras"`
	Extensions  struct {
		Punctual struct {
			Light *integer `json:"light"`
		} `json:"KHR_lights_punctual"`
		Instancing struct {
			Attributes attributes `json:"attributes"`
		} `json:"EXT_mesh_gpu_instancing"`
	} `json:"extensions"`
}

// attributes has accessors by what they hold, such as POSITION.
type attributes map[string]integer

type meshParts struct {
	Name       string      `json:"name"`
	Primitives []primitive `json:"primitives"`
	Weights    []float32   `json:"weights"`
}

type primitive struct {
	Attributes attributes   `json:"attributes"`
	Indices    *integer     `json:"indices"`
	Material   *integer     `json:"material"`
	Mode       *integer     `json:"mode"`
	Targets    []attributes `json:"targets"`
}

type skin struct {
	Name                string    `json:"name"`
	Joints              []integer `json:"joints"`
	InverseBindMatrices *integer  `json:"inverseBindMatrices"`
}

type animation struct {
	Name     string             `json:"name"`
	Channels []channel          `json:"channels"`
	Samplers []animationSampler `json:"samplers"`
}

type channel struct {
	Sampler integer `json:"sampler"`
	Target  struct {
		Node *integer `json:"node"`
		Path string   `json:"path"`
	} `json:"target"`
}

type animationSampler struct {
	Input         integer `json:"input"`
	Output        integer `json:"output"`
	Interpolation string  `json:"interpolation"`
}

type material struct {
	Name string `json:"name"`
	PBR  struct {
		BaseColorFactor   *[4]float32  `json:"baseColorFactor"`
		BaseColorTexture  *textureInfo `json:"baseColorTexture"`
		MetallicFactor    *float32     `json:"metallicFactor"`
		RoughnessFactor   *float32     `json:"roughnessFactor"`
		MetalRoughTexture *textureInfo `json:"metallicRoughnessTexture"`
	} `json:"pbrMetallicRoughness"`
	NormalTexture    *textureInfo `json:"normalTexture"`
	OcclusionTexture *textureInfo `json:"occlusionTexture"`
	EmissiveTexture  *textureInfo `json:"emissiveTexture"`
	EmissiveFactor   [3]float32   `json:"emissiveFactor"`
	AlphaMode        string       `json:"alphaMode"`
	AlphaCutoff      *float32     `json:"alphaCutoff"`
	DoubleSided      bool         `json:"doubleSided"`
	Extensions       struct {
		Unlit    *struct{} `json:"KHR_materials_unlit"`
		Emissive struct {
			Strength *float32 `json:"emissiveStrength"`
		} `json:"KHR_materials_emissive_strength"`
	} `json:"extensions"`
}

type textureInfo struct {
	Index      integer  `json:"index"`
	TexCoord   integer  `json:"texCoord"`
	Scale      *float32 `json:"scale"`    // of a normal map
	Strength   *float32 `json:"strength"` // of an occlusion map
	Extensions struct {
		Transform struct {
			Offset   [2]float64  `json:"offset"`
			Rotation float64     `json:"rotation"`
			Scale    *[2]float64 `json:"scale"`
			TexCoord *integer    `json:"texCoord"`
		} `json:"KHR_texture_transform"`
	} `json:"extensions"`
}

type texture struct {
	Source     *integer `json:"source"`
	Sampler    *integer `json:"sampler"`
	Extensions struct {
		WebP struct {
			Source *integer `json:"source"`
		} `json:"EXT_texture_webp"`
	} `json:"extensions"`
}

type imageFile struct {
	Name       string   `json:"name"`
	URI        string   `json:"uri"`
	BufferView *integer `json:"bufferView"`
}

type sampler struct {
	MagFilter integer `json:"magFilter"`
	WrapS     integer `json:"wrapS"`
	WrapT     integer `json:"wrapT"`
}

type accessor struct {
	BufferView    *integer `json:"bufferView"`
	ByteOffset    integer  `json:"byteOffset"`
	ComponentType integer  `json:"componentType"`
	Normalized    bool     `json:"normalized"`
	Count         integer  `json:"count"`
	Type          string   `json:"type"`
	Sparse        *sparse  `json:"sparse"`
}

type sparse struct {
	Count   integer    `json:"count"`
	Indices sparsePart `json:"indices"`
	Values  sparsePart `json:"values"`
}

type sparsePart struct {
	BufferView    integer `json:"bufferView"`
	ByteOffset    integer `json:"byteOffset"`
	ComponentType integer `json:"componentType"` // of indices
}

// byteRange is a part of a buffer.
type byteRange struct {
	Buffer     integer `json:"buffer"`
	ByteOffset integer `json:"byteOffset"`
	ByteLength integer `json:"byteLength"`
	ByteStride integer `json:"byteStride"`
}

type bufferView struct {
	byteRange
	Extensions struct {
		MeshoptEXT *compressedView `json:"EXT_meshopt_compression"`
		MeshoptKHR *compressedView `json:"KHR_meshopt_compression"`
	} `json:"extensions"`
}

type compressedView struct {
	byteRange
	Count  integer `json:"count"`
	Mode   string  `json:"mode"`
	Filter string  `json:"filter"`
}

type buffer struct {
	URI        string  `json:"uri"`
	ByteLength integer `json:"byteLength"`
}

type light struct {
	Type      string      `json:"type"`
	Color     *[3]float32 `json:"color"`
	Intensity *float64    `json:"intensity"`
	Range     float64     `json:"range"`
	Spot      struct {
		InnerConeAngle float64  `json:"innerConeAngle"`
		OuterConeAngle *float64 `json:"outerConeAngle"`
	} `json:"spot"`
}
