package scene

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/warren/warren/engine/level"
)

// watchedPaths are the places on disk that a level depends on.
//
// The system gives notice only of changes inside a folder that was there to be
// watched. So each folder is also polled, to see it made, replaced, or moved
// away with its parent, and so is each link, to see its target change.
type watchedPaths struct {
	folders map[string]*folder
	links   map[string]fs.FileInfo // of the target, when last seen; nil if there was none
}

type folder struct {
	resolved string      // its path with no links, if it is being watched
	info     fs.FileInfo // when last seen; nil if it was missing
	stale    bool        // it may not be the folder that is being watched
}

// follow takes on the paths of the loader's last level. It returns those that have only now come to be watched.
func (p *watchedPaths) follow(loader *level.Loader, n *notices) (added []string) {
	links := map[string]fs.FileInfo{}
	for _, file := range loader.Files() {
		if info, err := os.Lstat(file); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		target, known := p.links[file]
		if !known {
			target = stat(file)
			added = append(added, file)
		}
		links[file] = target
	}
	p.links = links

	folders := map[string]*folder{}
	for _, path := range loader.Folders() {
		folders[path] = p.folders[path]
		if folders[path] == nil {
			folders[path] = &folder{stale: true}
		}
	}
	p.folders = folders
	return append(added, p.refresh(n)...)
}

// refresh watches the stale folders anew, and returns those that are there.
func (p *watchedPaths) refresh(n *notices) (added []string) {
	kept := map[string]bool{}
	for _, f := range p.folders {
		if !f.stale {
			kept[f.resolved] = true
		}
	}
	for _, path := range n.system.WatchList() {
		if !kept[path] {
			_ = n.system.Remove(path) // the watch may have ended with its folder
		}
	}
	for path, f := range p.folders {
		if !f.stale {
			continue
		}
		*f = folder{info: stat(path)}
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil && n.system.Add(resolved) == nil {
			f.resolved = resolved
			added = append(added, path, resolved)
		}
	}
	return added
}

// poll returns the folders and links that are not what they were.
func (p *watchedPaths) poll() (changed []string) {
	for path, f := range p.folders {
		if !sameFile(f.info, stat(path)) {
			changed = append(changed, p.invalidate(path)...)
		}
	}
	for path, old := range p.links {
		now := stat(path)
		if !sameFile(old, now) || now != nil && (now.Size() != old.Size() || !now.ModTime().Equal(old.ModTime())) {
			p.links[path] = now
			changed = append(changed, path)
		}
	}
	return changed
}

// interpret returns all that may have changed, given the system's notices.
func (p *watchedPaths) interpret(noticed []string, lost bool) (changed []string) {
	everything := lost
	for _, path := range noticed {
		changed = append(changed, path)
		if _, isLink := p.links[path]; isLink {
			p.links[path] = stat(path) // or the next poll would find the same change
		}
		if p.folders[path] != nil { // one that is made again may get the identity of the old, and pass a poll
			changed = append(changed, p.invalidate(path)...)
		}
		// The loader knows a file by its real folder, so there is no telling which it reached through this link.
		everything = everything || isLinkToFolder(path)
	}
	if everything {
		for path, f := range p.folders {
			f.stale = true
			changed = append(changed, path)
		}
	}
	return changed
}

// invalidate marks a folder as stale under each of its names, and returns them.
func (p *watchedPaths) invalidate(path string) (names []string) {
	resolved := p.folders[path].resolved
	for name, f := range p.folders {
		if name == path || resolved != "" && f.resolved == resolved {
			f.stale = true
			names = append(names, name)
		}
	}
	return names
}

// stat follows links, and returns nil if there is nothing at the end of them.
func stat(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	// Windows looks up which file this is only when first asked, by when the path may name another.
	os.SameFile(info, info)
	return info
}

func sameFile(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b)
}

func isLinkToFolder(path string) bool {
	if link, err := os.Lstat(path); err != nil || link.Mode()&fs.ModeSymlink == 0 {
		return false
	}
	target := stat(path)
	return target != nil && target.IsDir()
}
