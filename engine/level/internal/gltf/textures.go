package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync"

	"github.com/warren/warren/engine/level/internal/picture"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// The values of a sampler that differ from Warren's defaults.
const (
	filterNearest  = 9728
	clampToEdge    = 33071
	mirroredRepeat = 33648
)

// textureUse is what a material takes from a picture.
type textureUse uint8

const (
	opaqueColor textureUse = iota
	colorWithAlpha
	linearData
)

// textureRequest is one of the document's textures, in one use.
type textureRequest struct {
	index integer
	use   textureUse
}

// textureCache has the textures of the scene's materials. One that could not be read is nil.
type textureCache map[textureRequest]*mesh.Texture

// textureSettings is all that tells textures of one picture apart.
type textureSettings struct {
	use     textureUse
	sampler sampler
}

// pictureJob is a picture to decode, and the textures to make of it.
type pictureJob struct {
	index    integer // of the image
	data     []byte  // if the model holds it
	path     string  // if it is a file
	settings map[textureRequest]textureSettings

	textures map[textureSettings]*mesh.Texture
	err      error
}

// readTextures checks the materials that the scene uses, and makes their textures on all cores.
func (p *parser) readTextures() error {
	jobs := make([]*pictureJob, len(p.doc.Images))
	for _, index := range p.usedMaterials() {
		source := &p.doc.Materials[index]
		err := source.check()
		for _, entry := range source.maps() {
			err = cmp.Or(err, p.requestTexture(jobs, textureRequest{entry.info.Index, entry.use}))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", label("material", index, source.Name), err)
		}
	}
	jobs = slices.DeleteFunc(jobs, func(job *pictureJob) bool { return job == nil })

	queue := make(chan *pictureJob, len(jobs))
	for _, job := range jobs {
		job.err = p.findPicture(job)
		if job.err == nil {
			queue <- job
		}
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(queue)) {
		workers.Go(func() {
			for job := range queue {
				job.err = p.decodePicture(job)
			}
		})
	}
	workers.Wait()
	if err := p.budgetErr(); err != nil {
		return err
	}

	for _, job := range jobs {
		if job.err != nil {
			p.reportPicture(job)
		}
		for request, settings := range job.settings {
			p.textures[request] = job.textures[settings]
		}
	}
	return nil
}

// usedMaterials lists the materials of the scene's triangles. One that does not exist is reported with its mesh.
func (p *parser) usedMaterials() (used []integer) {
	seen := map[integer]bool{}
	for _, n := range p.scene.nodes {
		if !n.inScene || n.Mesh == nil || seen[*n.Mesh] {
			continue
		}
		seen[*n.Mesh] = true
		for _, part := range p.doc.Meshes[*n.Mesh].Primitives {
			if part.hasTriangles() && part.Material != nil && int(*part.Material) < len(p.doc.Materials) {
				used = append(used, *part.Material)
			}
		}
	}
	slices.Sort(used)
	return slices.Compact(used)
}

// requestTexture adds a texture to the job of its picture. Jobs has a place for each image.
func (p *parser) requestTexture(jobs []*pictureJob, request textureRequest) error {
	source, err := lookUp(p.doc.Textures, request.index, "texture")
	if err != nil {
		return err
	}
	index := cmp.Or(source.Extensions.WebP.Source, source.Source)
	if index == nil {
		p.Warnf("texture %d has no picture that Warren reads. Export it as PNG, JPEG or WebP", request.index)
		return nil
	}
	if _, err := lookUp(p.doc.Images, *index, "image"); err != nil {
		return fmt.Errorf("texture %d: %w", request.index, err)
	}
	settings := textureSettings{use: request.use}
	if source.Sampler != nil {
		found, err := lookUp(p.doc.Samplers, *source.Sampler, "sampler")
		if err != nil {
			return fmt.Errorf("texture %d: %w", request.index, err)
		}
		settings.sampler = *found
	}
	if jobs[*index] == nil {
		jobs[*index] = &pictureJob{index: *index, settings: map[textureRequest]textureSettings{}}
	}
	jobs[*index].settings[request] = settings
	return nil
}

// findPicture gives a job its data or its path.
func (p *parser) findPicture(job *pictureJob) (err error) {
	source := &p.doc.Images[job.index]
	switch {
	case source.BufferView != nil:
		job.data, _, err = p.view(*source.BufferView)
	case isDataURI(source.URI):
		job.data, err = p.decodeDataURI(source.URI)
	case source.URI != "":
		job.path, err = p.locate(source.URI)
	default:
		err = errors.New("it has neither a uri nor a buffer view")
	}
	return err
}

// decodePicture makes a job's textures. It runs beside other jobs, so it changes nothing in the parser.
func (p *parser) decodePicture(job *pictureJob) error {
	if err := p.budgetErr(); err != nil {
		return err
	}
	var decoded *image.NRGBA
	var err error
	if job.path != "" {
		decoded, err = p.ReadPicture(job.path)
	} else {
		decoded, err = p.DecodePicture(job.data)
	}
	if err != nil {
		return err
	}
	job.textures = map[textureSettings]*mesh.Texture{}
	// Those with alpha come first, and take copies. The others can then share the picture, with its alpha wiped.
	for _, settings := range job.settings {
		if settings.use == colorWithAlpha && job.textures[settings] == nil && !p.OverBudget() {
			job.textures[settings] = p.KeepTexture(settings.apply(mesh.NewTexture(decoded)))
		}
	}
	picture.MakeOpaque(decoded)
	for _, settings := range job.settings {
		if job.textures[settings] == nil && !p.OverBudget() {
			// NewTexture would recolour the texels whose alpha was 0, which these must show.
			job.textures[settings] = p.KeepTexture(settings.apply(&mesh.Texture{Frames: []*image.NRGBA{decoded}}))
		}
	}
	return nil
}

func (s textureSettings) apply(t *mesh.Texture) *mesh.Texture {
	if s.use == linearData {
		t.ColorSpace = mesh.LinearRGB
	}
	if s.sampler.MagFilter == filterNearest {
		t.Filter = mesh.FilterNearest
	}
	t.WrapU = wrapOf(s.sampler.WrapS)
	t.WrapV = wrapOf(s.sampler.WrapT)
	return t
}

func wrapOf(mode integer) mesh.Wrap {
	switch mode {
	case clampToEdge:
		return mesh.WrapClamp
	case mirroredRepeat:
		return mesh.WrapMirror
	}
	return mesh.WrapRepeat
}

// reportPicture says why a picture could not be read. Unless it is too large, the level loads without it.
func (p *parser) reportPicture(job *pictureJob) {
	source := &p.doc.Images[job.index]
	name := source.URI
	if name == "" || isDataURI(name) {
		name = source.Name
	}
	message := label("image", job.index, name) + ": " + text.Cause(job.err)
	severity := picture.Severity(job.err)
	if severity == text.Warning {
		message += ". A placeholder is shown for a base colour, and any other map is left out"
	}
	p.Report(0, severity, message)
}
