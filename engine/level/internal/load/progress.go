package load

import "io/fs"

// countingFS reports how much is read through it.
type countingFS struct {
	fs.FS
	read func(bytes int)
}

type countingFile struct {
	fs.File
	read func(bytes int)
}

func (c countingFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func (c countingFS) Open(name string) (fs.File, error) {
	f, err := c.FS.Open(name)
	if err != nil {
		return nil, err
	}
	return countingFile{f, c.read}, nil
}

func (c countingFile) Read(p []byte) (int, error) {
	n, err := c.File.Read(p)
	c.read(n)
	return n, err
}
