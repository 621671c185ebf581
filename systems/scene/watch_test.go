package scene

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/warren/warren/engine/level"
)

// hangLimit is waited out only by a test that fails.
const hangLimit = time.Minute

// watchedFolder is a folder of the test's own, and a watcher of a level in it.
type watchedFolder struct {
	*testing.T
	root    string
	loader  level.Loader
	watcher *watcher
}

func newWatchedFolder(t *testing.T) *watchedFolder { return &watchedFolder{T: t, root: t.TempDir()} }

func (f *watchedFolder) path(name string) string { return filepath.Join(f.root, name) }

func (f *watchedFolder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *watchedFolder) write(name, content string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o666))
}

// link makes or replaces a symbolic link in one step.
func (f *watchedFolder) link(name, target string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
	err := os.Symlink(f.path(target), f.path("new-link"))
	if _, statErr := os.Lstat(f.path("new-link")); runtime.GOOS == "windows" && statErr != nil {
		f.Skip("this account may not make links:", err)
	}
	f.must(err)
	f.must(os.Rename(f.path("new-link"), f.path(name)))
}

func (f *watchedFolder) watch(name string) {
	_, _ = f.loader.Load(f.path(name)) // some levels begin with an error
	f.watcher = watch(&f.loader, []string{f.path(name)})
	f.Cleanup(func() { _ = f.watcher.close() })
}

// marked returns a level that can be told by its warning about a missing picture.
func marked(mark string) string {
	return "MATERIAL m texture=" + mark + ".png\n0 0 0\n1 0 0\n0 1 0\n"
}

// await receives levels until one has problems that mention all the words.
func (f *watchedFolder) await(words ...string) {
	f.Helper()
	f.awaitLevel(fmt.Sprint(words), func(problems string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(problems, word) })
	})
}

func (f *watchedFolder) awaitLevel(want string, accept func(problems string) bool) {
	f.Helper()
	got := "no reload"
	for timeout := time.After(hangLimit); ; {
		select {
		case l := <-f.watcher.levels:
			got = l.Problems.Error()
			if accept(got) {
				return
			}
		case <-timeout:
			f.Fatalf("got %q, want %s", got, want)
		}
	}
}

// edit saves a file twice, and sees each save arrive: the second shows that the file is being watched.
func (f *watchedFolder) edit(name string) {
	f.Helper()
	for _, mark := range []string{"first", "the-second"} {
		f.write(name, marked(mark))
		f.await(mark + ".png")
	}
}

func TestAFolderThatIsMadeLaterIsWatched(t *testing.T) {
	for _, made := range []string{"parts/rooms/b.txt", "Parts/Rooms/b.txt"} {
		t.Run(made, func(t *testing.T) {
			t.Parallel()
			f := newWatchedFolder(t)
			f.write("a.txt", "INCLUDE parts/rooms/b.txt")
			f.watch("a.txt")
			f.edit(made)
		})
	}
}

func TestAFolderThatIsMadeAgainIsWatched(t *testing.T) {
	for name, takeAway := range map[string]func(*watchedFolder) error{
		"removed": func(f *watchedFolder) error { return os.RemoveAll(f.path("game/level")) },
		"renamed": func(f *watchedFolder) error {
			return os.Rename(f.path("game/level"), f.path("game/old"))
		},
		"its parent removed": func(f *watchedFolder) error { return os.RemoveAll(f.path("game")) },
		"its parent renamed": func(f *watchedFolder) error {
			if runtime.GOOS == "windows" {
				f.Skip("Windows does not let the parent of an open folder be renamed")
			}
			return os.Rename(f.path("game"), f.path("old"))
		},
	} {
		for _, named := range []string{"game/level", "game/level/a.txt"} {
			for _, pause := range []bool{false, true} {
				t.Run(fmt.Sprint(name, ", loaded as ", named, ", pause ", pause), func(t *testing.T) {
					t.Parallel()
					f := newWatchedFolder(t)
					f.write("game/level/a.txt", marked("old"))
					f.watch(named)
					f.must(takeAway(f))
					if pause {
						isGone := func(problems string) bool { return !strings.Contains(problems, "old.png") }
						f.awaitLevel("an error", isGone)
					}
					f.edit("game/level/a.txt")
				})
			}
		}
	}
}

func TestTheTargetOfALinkIsWatched(t *testing.T) {
	t.Parallel()
	f := newWatchedFolder(t)
	f.write("elsewhere/real.txt", marked("old"))
	f.link("between/link.txt", "elsewhere/real.txt")
	f.link("level/a.txt", "between/link.txt")
	f.watch("level")
	f.edit("elsewhere/real.txt")
}

func TestALinkWhoseTargetComesLaterIsWatched(t *testing.T) {
	t.Parallel()
	f := newWatchedFolder(t)
	f.link("level/a.txt", "elsewhere/real.txt")
	f.watch("level/a.txt")
	f.edit("elsewhere/real.txt")
}

func TestALinkToTheLevelsFolderMayLeadElsewhere(t *testing.T) {
	t.Parallel()
	f := newWatchedFolder(t)
	f.write("one/a.txt", marked("one"))
	f.write("two/a.txt", marked("two"))
	f.link("current", "one")
	f.watch("current/a.txt")
	f.link("current", "two")
	f.await("two.png")
	f.edit("two/a.txt")
}

func TestALinkToAFolderOfTexturesMayLeadElsewhere(t *testing.T) {
	t.Parallel()
	f := newWatchedFolder(t)
	f.write("level/a.txt", marked("textures/wall"))
	f.write("one/other.png", "")
	f.write("two/wall.png", "no picture")
	f.link("level/textures", "one")
	f.watch("level/a.txt")
	f.link("level/textures", "two")
	f.awaitLevel("a broken picture", func(problems string) bool { return !strings.Contains(problems, "no such file") })
}

// On Windows, these many notices are more than fsnotify queues.
func TestFilesThatAreWrittenDuringALoadAreAllRead(t *testing.T) {
	t.Parallel()
	const files = 200
	f := newWatchedFolder(t)
	f.write("level/a.txt", marked("old"))
	armed := make(chan struct{})
	writeMany := sync.OnceFunc(func() {
		for i := range files {
			_ = os.WriteFile(f.path(fmt.Sprint("level/b", i, ".txt")), []byte("0 0 0\n1 0 0\n0 1 0\n"), 0o666)
		}
	})
	f.loader.Progress = func(int64, int64) {
		select {
		case <-armed:
			writeMany()
		default:
		}
	}
	f.write("parts/c.txt", marked("part"))
	f.watch("level")
	close(armed)
	f.write("level/a.txt", "INCLUDE ../parts/c.txt") // a new folder to watch, with the notices still waiting
	for timeout := time.After(hangLimit); ; {
		select {
		case l := <-f.watcher.levels:
			if len(l.Roots) == files+1 {
				return
			}
		case <-timeout:
			t.Fatalf("no level came with all %d files", files+1)
		}
	}
}

func TestNoticesAreReceivedWhileTheWatcherIsBusy(t *testing.T) {
	t.Parallel()
	const files = 200
	f := newWatchedFolder(t)
	n, err := openNotices()
	f.must(err)
	defer n.close()
	f.must(n.system.Add(f.root))
	for i := range files {
		f.write(fmt.Sprint(i), "")
	}
	f.must(n.system.Add(t.TempDir()))
	seen := map[string]bool{}
	for timeout := time.After(hangLimit); len(seen) < files; {
		select {
		case <-n.arrived:
			paths, _ := n.take()
			for _, path := range paths {
				seen[path] = true
			}
		case <-timeout:
			t.Fatalf("got notice of %d files, want %d", len(seen), files)
		}
	}
}

func TestWatchersLeaveNothingBehind(t *testing.T) {
	f := newWatchedFolder(t)
	f.write("a.txt", marked("old"))
	_, err := f.loader.Load(f.root)
	f.must(err)
	openFiles := func() int {
		entries, _ := os.ReadDir("/dev/fd")
		return len(entries)
	}
	goroutines := runtime.NumGoroutine()
	files := openFiles()
	for range 20 {
		f.must(watch(&f.loader, []string{f.root}).close())
	}
	for deadline := time.Now().Add(hangLimit); runtime.NumGoroutine() > goroutines || openFiles() > files; {
		if time.Now().After(deadline) {
			t.Fatalf("got %d goroutines and %d open files, want %d and %d",
				runtime.NumGoroutine(), openFiles(), goroutines, files)
		}
		time.Sleep(time.Millisecond)
	}
}

func BenchmarkStartAndCloseAWatcher(b *testing.B) {
	var loader level.Loader
	names := []string{"../../examples/effects"}
	_, _ = loader.Load(names...)
	for b.Loop() {
		_ = watch(&loader, names).close()
		b.StopTimer()
		time.Sleep(50 * time.Millisecond) // as a level is played
		b.StartTimer()
	}
}
