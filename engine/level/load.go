package level

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/warren/warren/engine/level/internal/desc"
	"github.com/warren/warren/engine/level/internal/load"
	"github.com/warren/warren/engine/mesh"
	"github.com/warren/warren/internal/text"
)

// Load reads files and folders into one level, with a fresh Loader.
func Load(fsys fs.FS, names ...string) (*Level, error) { return (&Loader{FS: fsys}).Load(names...) }

// Loader reads levels. It keeps the files that it has read, so that it can load
// again quickly when a few have changed: see Forget.
type Loader struct {
	// FS is where the files are. Nil means the disk.
	FS fs.FS
	// Texture is the path on disk of the picture on triangles that name no
	// material. Without it a built-in one is shown.
	Texture string
	// ZUp turns top-level files, other than Quake maps, from Z up to Y up.
	ZUp bool
	// Progress, if set, is told how many bytes of world files have been read, on any goroutine.
	Progress func(done, total int64)
	// BeforeAccess, if set, is called each time that a file is about to be opened or looked
	// for, on any goroutine. It is given the path in the form that Files has.
	BeforeAccess func(path string)

	folders  []string // keys of those that were named
	files    map[string]*File
	textures load.TextureCache
}

// loading is one call of Loader.Load.
type loading struct {
	*Loader
	session     *load.Session
	level       *Level
	done, total atomic.Int64 // bytes, for Progress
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
	l.folders = nil
	ld := l.startLoading()
	sources := ld.sources(names)
	batch := sources
	for depth := 0; len(batch) > 0 && depth <= maxDepth && !ld.session.Budget.Exceeded(); depth++ {
		batch = ld.readAll(batch)
	}
	l.files = ld.level.files
	if ld.session.Budget.Exceeded() {
		ld.refuse(names)
	} else {
		ld.link(sources, names)
	}

	ld.session.ForgetUnusedTextures()

	lv := ld.level
	lv.Problems = lv.Problems.Capped(maxProblems)
	if lv.Problems.Err() != nil {
		lv.Roots = nil
	}
	return lv, lv.Problems.Err()
}

func (l *Loader) startLoading() *loading {
	session := load.NewSession(l.FS, &l.textures)
	ld := &loading{
		Loader:  l,
		session: session,
		level:   &Level{FS: session.Files.FS, Eye: desc.DefaultEye, zUp: l.ZUp, files: map[string]*File{}},
	}
	if l.BeforeAccess != nil {
		session.Files.Observe(l.BeforeAccess)
	}
	if l.Progress != nil {
		session.Progress = func(bytes int) { l.Progress(ld.done.Add(int64(bytes)), ld.total.Load()) }
	}
	if l.Texture != "" {
		if err := session.SetDefaultTexture(l.Texture); err != nil {
			ld.level.report(problem(l.Texture, text.Error, text.Cause(err)))
		}
	}
	return ld
}

// refuse reports a level that is over its memory, and lets go of what was read
// or scaled down for it. Its files stay listed, so that a change to one is noticed.
func (ld *loading) refuse(names []string) {
	refusal := ld.session.Budget.Refusal()
	refusal.File = cmp.Or(refusal.File, describe(names))
	ld.level.report(refusal)
	for key, f := range ld.level.files {
		ld.level.files[key] = &File{Path: f.Path, key: key, missing: true, uses: f.uses}
	}
	ld.session.ForgetScaledTextures()
}

// sources lists the files that the names stand for, each once.
func (ld *loading) sources(names []string) (sources []source) {
	finder := ld.session.Files
	seen := map[string]int{}
	for _, name := range names {
		name, err := finder.Find(load.CleanPath(name))
		files := []string{name}
		inFolder := false
		if info, statErr := fs.Stat(finder.FS, name); statErr == nil && info.IsDir() {
			files, err = worldFilesIn(finder.FS, name)
			inFolder = true
			ld.folders = append(ld.folders, filepath.Dir(finder.Key(name+"/file")))
		}
		if err != nil {
			ld.level.report(problem(name, text.Error, text.Cause(err)))
			ld.level.files[finder.Key(name)] = &File{Path: name, key: finder.Key(name), missing: true}
			continue
		}
		for _, file := range files {
			key := finder.Key(file)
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
func (ld *loading) readAll(batch []source) (next []source) {
	files := make([]*File, len(batch))
	for i, s := range batch {
		if known := ld.files[s.key]; known != nil && !known.missing {
			files[i] = known
			ld.session.Reuse(&known.contents)
		} else if ld.Progress != nil {
			if info, err := fs.Stat(ld.level.FS, s.path); err == nil {
				ld.total.Add(info.Size())
			}
		}
	}
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(batch)) {
		workers.Go(func() {
			var builder mesh.Builder
			for i := taken.Add(1) - 1; int(i) < len(batch); i = taken.Add(1) - 1 {
				if files[i] == nil {
					files[i] = ld.read(batch[i], &builder)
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
			target := desc.TargetOf(include)
			if known[target.Key] == nil && !listed[target.Key] {
				listed[target.Key] = true
				next = append(next, source{path: target.Path, key: target.Key})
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

// read reads one file with the reader of its format.
func (ld *loading) read(s source, builder *mesh.Builder) *File {
	result := ld.session.Read(s.path, chooseFormat, builder)
	return &File{
		Path:     s.path,
		Sectors:  result.Sectors,
		key:      s.key,
		contents: result.Contents,
		uses:     result.Uses,
		problems: result.Problems,
	}
}
