package quake

import (
	"cmp"
	"image"
	"image/draw"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
)

// materialSource gives a map's faces their materials.
type materialSource struct {
	*textureSource
	worldspawn *mapEntity
	materials  map[materialKey]*mesh.Material
	styles     map[*mapEntity]entityStyle
	sky        *desc.Sky // from the first sky face
}

// materialKey is all that a face's material depends on.
type materialKey struct {
	texture  *mapTexture
	flags    faceFlags
	style    entityStyle
	passable bool
	noShadow bool
}

func newMaterialSource(r *load.Reader, worldspawn *mapEntity) *materialSource {
	return &materialSource{
		textureSource: newTextureSource(r, worldspawn),
		worldspawn:    worldspawn,
		materials:     map[materialKey]*mesh.Material{},
		styles:        map[*mapEntity]entityStyle{},
	}
}

// entityStyle is what a brush entity says about all of its faces.
type entityStyle struct {
	flags      faceFlags
	renderMode int
	opacity    float32  // for any renderMode but the normal one
	color      mesh.RGB // for renderColor
	minLight   mesh.RGB
	noShadow   bool
}

// Half-Life's values of rendermode.
const (
	renderNormal = iota
	renderColor
	renderTexture
	renderGlow
	renderSolid // cut out, which a texture whose name starts with { always is here
	renderAdditive
)

func (s *materialSource) styleOf(e *mapEntity) entityStyle {
	style, known := s.styles[e]
	if known {
		return style
	}
	style.flags = flagsOfEntity(e)
	if e != s.worldspawn {
		style.minLight = minLightOf(e, s.worldspawn)
	}
	// To compilers, scenery casts no shadow, so authors put lights inside it.
	style.noShadow = !e.switchedOn("_shadow", !isScenery(e.class()))
	if mode := int(e.number("rendermode", 0)); mode > renderNormal && mode <= renderAdditive {
		style.renderMode = mode
		style.opacity = float32(max(0, min(e.number("renderamt", 0)/255, 1)))
		if style.opacity == 0 {
			style.flags |= faceNoDraw
		}
		for i, part := range e.vec("rendercolor").Narrow() {
			style.color[i] = max(0, min(part/255, 1))
		}
	}
	s.styles[e] = style
	return style
}

// assignMaterials gives a brush's faces their materials, and the brush its
// contents. It returns false for a brush that is neither seen nor touched.
func (s *materialSource) assignMaterials(b *brush, passable bool) bool {
	style := s.styleOf(b.entity)
	const usualFaces = 8
	keys := make([]materialKey, 0, usualFaces)
	var all faceFlags
	var sky *materialKey
	hasOrdinaryFace := false
	for i := range b.faces {
		texture := s.texture(b.faces[i].texture)
		bits := cmp.Or(s.dialect.meaningful(b.faces[i].bits), texture.bits)
		if i > 0 {
			bits.contents &^= q2ToolContents
		}
		flags := bits.addTo(texture.flags) | style.flags
		// The world does not clip a liquid entity, whose sides would flicker against its pool's.
		if style.flags.has(brushLiquid) && b.patch == nil && b.faces[i].plane.Normal.Z <= 0 {
			flags |= faceNoDraw
		}
		keys = append(keys, materialKey{texture: texture, flags: flags, style: style})
		all |= flags
		hasOrdinaryFace = hasOrdinaryFace || flags.ordinary()
		if sky == nil && flags.has(faceSky) {
			sky = &keys[i]
		}
	}
	onlyHints := all.has(brushHint) && !all.has(brushClip) && !hasOrdinaryFace
	if all.has(brushIgnored) || onlyHints {
		return false
	}

	b.contents = contentsClip
	crease := creaseOf(b.entity)
	for i, key := range keys {
		switch {
		case all.has(brushClip):
			key.flags = faceNoDraw
		case sky != nil && !key.flags.ordinary(): // so that the sun gets through the whole brush
			key = *sky
		}
		key.passable = passable || all.has(brushLiquid|brushNonSolid) && !all.has(brushClip)
		key.noShadow = sky != nil || style.noShadow
		face := &b.faces[i]
		face.material = s.material(key, b.line)
		face.textureSize = key.texture.size
		face.crease = crease
		if !face.material.Invisible {
			b.contents = mixContents(b.contents, contentsOf(face.material, all))
		}
	}
	return true
}

// creaseOf returns the angle up to which an entity's faces are shaded as one smooth surface, or 0.
func creaseOf(e *mapEntity) float32 {
	const defaultAngle, inclusive = 89, 0.01
	if angle := e.number("_phong_angle", 0); angle > 0 {
		return float32(min(angle, 180) + inclusive)
	}
	if e.number("_phong", 0) > 0 {
		return defaultAngle + inclusive
	}
	return 0
}

// contentsOf returns what one drawn face makes of a brush with those flags.
func contentsOf(m *mesh.Material, flags faceFlags) contents {
	switch {
	case flags.has(brushLiquid):
		return contentsLiquid
	case m.Texture != nil && m.Texture.Alpha != mesh.Opaque:
		return contentsMasked
	case m.Translucent() || flags.has(brushWindow):
		return contentsWindow
	case m.Passable && flags.has(faceNoDraw) && flags.has(brushNonSolid): // a decal, open on its other sides
		return contentsMasked
	case m.Passable:
		return contentsIllusionary
	}
	return contentsSolid
}

// mixContents returns the contents that bury less: one face that can be seen through shows the whole inside.
func mixContents(soFar, face contents) contents {
	if soFar == contentsClip {
		return face
	}
	return max(soFar, face)
}

// material returns a face's material. A warning about its texture goes to the line.
func (s *materialSource) material(key materialKey, line int) *mesh.Material {
	if known := s.materials[key]; known != nil {
		return known
	}
	var m *mesh.Material
	switch {
	case key.flags.has(faceSky):
		s.noteSky(key.texture, line)
		m = &mesh.Material{Sky: true, OneSided: true}
	case key.flags.has(faceNoDraw):
		m = &mesh.Material{Invisible: true, OneSided: true}
	default:
		s.loadPictures(key.texture, line)
		m = drawnMaterial(key, s.liquidOpacity(key))
	}
	m.Passable = key.passable
	m.NoShadow = m.NoShadow || key.noShadow
	s.materials[key] = s.SharedMaterial(m)
	return s.materials[key]
}

// liquidOpacity returns that of a face, if it is a liquid's.
func (s *materialSource) liquidOpacity(key materialKey) float32 {
	const usual = 0.7
	keys, fallback := []string{"_wateralpha", "wateralpha"}, usual
	if key.flags.has(faceLava) {
		keys, fallback = []string{"_lavaalpha", "lavaalpha"}, 1
	}
	if opacity := s.worldspawn.firstNumber(0, keys...); opacity > 0 {
		return float32(min(opacity, 1))
	}
	return float32(fallback)
}

func drawnMaterial(key materialKey, liquidOpacity float32) *mesh.Material {
	const additiveOpacity = 0.5 // adding light is stood in for by blending, which must leave the background visible
	texture, flags := key.texture, key.flags
	m := mesh.Textured(texture.base)
	m.OneSided = !flags.has(faceTwoSided | brushLiquid)
	m.Shading = mesh.Quake
	m.MinLight = key.style.minLight
	if texture.glow != nil {
		m.Glow = texture.glow
		m.Emissive = mesh.White
	}
	if flags.has(brushLiquid) {
		m.Shading = mesh.Unlit // Quake never darkens a liquid
		m.NoShadow = true
	}

	switch {
	case flags.has(faceTrans33):
		m.Transparency = 2.0 / 3
	case flags.has(faceTrans66):
		m.Transparency = 1.0 / 3
	case flags.has(faceBlended) && texture.base.Alpha == mesh.Opaque:
		m.Transparency = 1 - additiveOpacity
	case flags.has(brushLiquid):
		m.Transparency = 1 - liquidOpacity
	}

	switch style := key.style; style.renderMode {
	case renderColor:
		m.Texture = nil
		m.Glow = nil
		m.Color = style.color
		m.Emissive = mesh.RGB{}
		m.Transparency = 1 - style.opacity
	case renderTexture:
		m.Transparency = 1 - style.opacity
	case renderGlow, renderAdditive:
		m.Glow = texture.base
		m.Emissive = mesh.White
		m.Transparency = 1 - additiveOpacity*style.opacity
	}
	return m
}

// noteSky makes the map's sky of a sky face's texture, if it is the first.
func (s *materialSource) noteSky(texture *mapTexture, line int) {
	// Only Quake shows the texture itself. In later games it is just the editor's label for the face.
	if texture.mayShowAsSky {
		s.loadPictures(texture, line)
	}
	if s.sky == nil {
		s.sky = skyOf(texture.skyPicture)
	}
	texture.skyPicture = nil
}

// skyOf makes clouds of a picture of Quake's shape: two square layers side by
// side, of which the right one has no holes. For any other it gives a gradient.
func skyOf(picture *image.NRGBA) *desc.Sky {
	if picture == nil || picture.Rect.Dx() != 2*picture.Rect.Dy() {
		return &desc.Sky{Color: mesh.RGB{0.3, 0.42, 0.65}, Horizon: mesh.RGB{0.68, 0.72, 0.78}}
	}
	side := picture.Rect.Dy()
	backLayer := image.NewNRGBA(image.Rect(0, 0, side, side))
	draw.Draw(backLayer, backLayer.Rect, picture, image.Pt(side, 0), draw.Src)
	return &desc.Sky{Color: mesh.White, Texture: mesh.NewTexture(backLayer), Clouds: true}
}
