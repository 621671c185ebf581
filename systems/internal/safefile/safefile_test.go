//go:build unix

package safefile_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/warren/warren/systems/internal/safefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContents(t *testing.T, name, want string) {
	t.Helper()
	got, err := os.ReadFile(name)
	must(t, err)
	if string(got) != want {
		t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func modeOf(t *testing.T, name string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(name)
	must(t, err)
	return info.Mode()
}

func TestANewFileHasTheUsualPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("usual", nil, 0o666))
	must(t, safefile.Write("new", nil))
	if got, want := modeOf(t, "new"), modeOf(t, "usual"); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnOldFileKeepsItsPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, want := range []fs.FileMode{0o600, 0o666} {
		must(t, os.WriteFile("old", nil, want))
		must(t, os.Chmod("old", want))
		must(t, safefile.Write("old", []byte("new")))
		if got := modeOf(t, "old"); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAReadOnlyFileIsTreatedAsByWriteFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("locked", nil, 0o444))
	want := errors.Is(os.WriteFile("locked", nil, 0o666), fs.ErrPermission) // root may write it
	if got := errors.Is(safefile.Write("locked", nil), fs.ErrPermission); got != want {
		t.Errorf("refused: got %v, want %v", got, want)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o777))
	must(t, os.Symlink("a/b", "folder"))
	must(t, os.Symlink("../target", "a/b/inner"))
	must(t, os.Symlink("folder/inner", "outer"))
	for _, name := range []string{"outer", "folder/inner", "folder/../target"} { // the first finds no target
		must(t, safefile.Write(name, []byte(name)))
		wantContents(t, "a/target", name)
	}
}

func TestAnErrorNamesTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("loop", "loop"))
	must(t, os.Mkdir("folder", 0o777))
	for _, name := range []string{"loop", "folder", "missing/file"} {
		err := safefile.Write(name, nil)
		if want := "write " + name + ": "; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q and a reason", err, want)
		}
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", []byte("old"), 0o666))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := safefile.Write("file", make([]byte, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v, want %v", err, syscall.EFBIG)
	}
	wantContents(t, "file", "old")
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("the folder holds %v, want only the file", entries)
	}
}

func TestAPipeIsWrittenTo(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o666))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	must(t, safefile.Write("pipe", []byte("through")))
	got, err := io.ReadAll(reader)
	must(t, errors.Join(err, reader.Close()))
	if string(got) != "through" {
		t.Errorf("got %q, want %q", got, "through")
	}
}

func TestARedirectedDescriptorIsAppendedTo(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("log", []byte("first "), 0o666))
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	must(t, os.Symlink(fmt.Sprintf("/dev/fd/%d", log.Fd()), "stdout"))
	must(t, safefile.Write("stdout", []byte("second")))
	must(t, log.Close())
	wantContents(t, "log", "first second")
}
