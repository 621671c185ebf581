package level

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/engine/text"
)

// Load reads files and folders into one level, with a fresh Loader.
func Load(fsys fs.FS, names ...string) (*Level, error) { return (&Loader{FS: fsys}).Load(names...) }

// Loader reads levels. It keeps the files that it has read, so that it can load
// again quickly when a few have changed: see Forget.
type Loader struct {
	// FS is where the files are. Nil means text.Disk.
	FS fs.FS
	// Texture is the path on disk of the picture on triangles that name no material. Without it a built-in one is shown.
	Texture string
	// ZUp turns top-level files, other than Quake maps, from Z up to Y up.
	ZUp bool
	// Progress, if set, is told how many bytes of world files have been read, on any goroutine.
	Progress func(done, total int64)

	folders  []string // keys of those that were named
	files    map[string]*File
	textures memo[string, loadedTexture]
}

// load is one call of Loader.Load.
type load struct {
	*Loader
	finder
	level       *Level
	fallback    *mesh.Material
	shaders     memo[mesh.Shader, *mesh.Shader]
	materials   memo[mesh.Material, *mesh.Material]
	combined    memo[textureRecipe, loadedTexture]
	pool        texturePool
	budget      budget
	done, total atomic.Int64
}

// source is a file to read.
type source struct {
	path, key string
	inFolder  bool
}

// Load reads files and folders into one level, on every core. The Level is
// never nil, and lists all problems. If one is an error, so is the result, of
// type text.Problems, and the Level is empty.
func (l *Loader) Load(names ...string) (*Level, error) {
	ld := &load{Loader: l, level: &Level{Eye: sectorEye, zUp: l.ZUp, files: map[string]*File{}}}
	ld.fsys = cmp.Or(l.FS, text.Disk)
	ld.level.FS = ld.fsys
	ld.onDisk = ld.fsys == text.Disk
	l.folders = nil
	ld.fallback = ld.loadFallback()
	sources := ld.sources(names)
	wave := sources
	for depth := 0; len(wave) > 0 && depth <= maxDepth && !ld.budget.exceeded(); depth++ {
		wave = ld.readAll(wave)
	}
	l.files = ld.level.files
	if ld.budget.exceeded() {
		ld.refuse(names)
	} else {
		ld.link(sources, names)
	}

	lv := ld.level
	lv.Problems = lv.Problems.Capped(maxProblems)
	if lv.Problems.Err() != nil {
		lv.Roots = nil
	}
	return lv, lv.Problems.Err()
}

// refuse reports a level that is over its memory, and lets go of what was read
// or scaled down for it. Its files stay listed, so that a change to one is noticed.
func (ld *load) refuse(names []string) {
	refusal := *ld.budget.refusal.Load()
	refusal.File = cmp.Or(refusal.File, describe(names))
	ld.level.report(refusal)
	for key, f := range ld.level.files {
		ld.level.files[key] = &File{Path: f.Path, key: key, missing: true, uses: f.uses}
	}
	maps.DeleteFunc(ld.textures.values, func(_ string, get func() loadedTexture) bool {
		return ld.pool.halved[get().texture]
	})
}

func (ld *load) loadFallback() *mesh.Material {
	if ld.Texture == "" {
		return mesh.Default()
	}
	disk := finder{fsys: text.Disk, onDisk: true}
	loaded := ld.picture(text.Disk, ld.Texture, disk.key(cleanPath(ld.Texture, onWindows)))
	ld.pool.scalable = nil // every reader may look at this one
	if loaded.err != nil {
		ld.level.report(problem(ld.Texture, text.Error, text.Cause(loaded.err)))
	}
	return mesh.Textured(cmp.Or(loaded.texture, mesh.Placeholder()))
}

// sources lists the files that the names stand for, each once.
func (ld *load) sources(names []string) (sources []source) {
	seen := map[string]int{}
	for _, name := range names {
		name, err := ld.find(cleanPath(name, onWindows))
		files, inFolder := []string{name}, false
		if info, statErr := fs.Stat(ld.fsys, name); statErr == nil && info.IsDir() {
			files, err = ld.expand(name)
			inFolder = true
			ld.folders = append(ld.folders, filepath.Dir(ld.key(name+"/file")))
		}
		if err != nil {
			ld.level.report(problem(name, text.Error, text.Cause(err)))
			ld.level.files[ld.key(name)] = &File{Path: name, key: ld.key(name), missing: true}
			continue
		}
		for _, file := range files {
			key := ld.key(file)
			if i, again := seen[key]; again {
				sources[i].inFolder = sources[i].inFolder && inFolder
				continue
			}
			seen[key] = len(sources)
			sources = append(sources, source{file, key, inFolder})
		}
	}
	return sources
}

// readAll reads files in parallel, and returns the unread ones that they include.
func (ld *load) readAll(wave []source) (next []source) {
	files := make([]*File, len(wave))
	for i, s := range wave {
		if known := ld.files[s.key]; known != nil && !known.missing {
			files[i] = known
			ld.budget.spent.Add(known.meshCost())
			ld.pool.addFile(known, false)
		} else if ld.Progress != nil {
			if info, err := fs.Stat(ld.fsys, s.path); err == nil {
				ld.total.Add(info.Size())
			}
		}
	}
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(wave)) {
		workers.Go(func() {
			var builder mesh.Builder
			for i := taken.Add(1) - 1; int(i) < len(wave); i = taken.Add(1) - 1 {
				if files[i] == nil {
					files[i] = ld.read(wave[i], &builder)
				}
			}
		})
	}
	workers.Wait()

	known := ld.level.files
	for _, f := range files {
		known[f.key] = f
	}
	listed := map[string]bool{}
	for _, f := range files {
		for include := range f.includes {
			if known[include.key] == nil && !listed[include.key] {
				listed[include.key] = true
				next = append(next, source{path: include.path, key: include.key})
			}
		}
	}
	return next
}

// includes yields each of the file's INCLUDE statements.
func (f *File) includes(yield func(*Include) bool) {
	for _, s := range f.Sectors {
		for i := range s.Includes {
			if !yield(&s.Includes[i]) {
				return
			}
		}
	}
}

// materials yields the material of each run of each of the file's meshes.
func (f *File) materials(yield func(*mesh.Material) bool) {
	for _, s := range f.Sectors {
		for i := 0; s.Mesh != nil && i < len(s.Mesh.Runs); i++ {
			if !yield(s.Mesh.Runs[i].Material) {
				return
			}
		}
	}
}

// reader is what the readers of all formats have in common.
type reader struct {
	*text.Scanner
	load    *load
	file    *File
	builder *mesh.Builder
	account account
	others  text.Problems // of the files that it reads in turn
}

func (ld *load) read(s source, builder *mesh.Builder) *File {
	f := &File{Path: s.path, key: s.key, eye: sectorEye}
	if ld.budget.exceeded() {
		return f
	}
	fsys := ld.fsys
	if ld.Progress != nil {
		fsys = countingFS{fsys, func(n int) { ld.Progress(ld.done.Add(int64(n)), ld.total.Load()) }}
	}
	r := &reader{load: ld, file: f, builder: builder}
	f.problems = text.Read(fsys, s.path, func(scanner *text.Scanner) {
		builder.Reset()
		r.Scanner = scanner
		r.readAs(chooseFormat(s.path, scanner.Peek()))
	})
	r.closeAccount()
	ld.pool.addFile(f, true)
	ld.fitTextures()
	slices.SortStableFunc(f.problems, func(a, b text.Problem) int { return a.Line - b.Line })
	f.problems = append(f.problems, r.others...)
	return f
}

func (r *reader) readAs(f format) {
	if f.memoryPerByte > 0 {
		if info, err := fs.Stat(r.load.fsys, r.File); err == nil {
			r.account.parsed = info.Size() * f.memoryPerByte
			r.setBuilding(0)
		}
	}
	f.read(r)
}

// find looks for a file that the one being read depends on.
func (r *reader) find(name string) (string, error) {
	name, err := r.load.find(name)
	r.file.uses = append(r.file.uses, r.load.key(name))
	return name, err
}

// shared returns the one copy of a material, so that equal ones are drawn together.
func (r *reader) shared(m *mesh.Material) *mesh.Material {
	return r.load.materials.get(*m, func() *mesh.Material {
		r.spend(materialCost, "materials")
		return m
	})
}

func (r *reader) defaultMaterial() *mesh.Material { return r.load.fallback }
