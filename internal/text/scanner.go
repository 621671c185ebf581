package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLine   = 1 << 20
	blockSize = 64 << 10
	// maxProblems is how many errors and how many warnings are shown for a file. After more errors it is given up.
	maxProblems = 50
	// maxTallied bounds the memory of a file whose warnings are all of different kinds.
	maxTallied = 100 * maxProblems
)

// Scanner reads a file line by line, and collects its problems.
type Scanner struct {
	Place             // of the line last read
	Problems Problems // so far, without the counts that Read gives them

	in     io.Reader
	buffer []byte
	rest   []byte // read, but not yet returned
	line   []byte
	atEnd  bool
	hasCR  bool // somewhere in rest

	tally        tally
	errors       int
	subjectsSeen map[string]bool
}

type buffers struct {
	file  *bufio.Reader
	block []byte
}

var spareBuffers = sync.Pool{New: func() any {
	return &buffers{file: bufio.NewReaderSize(nil, blockSize), block: make([]byte, blockSize)}
}}

// Read opens a file, lets read scan it, and returns its problems. The file is
// UTF-8, or whatever its byte-order mark says.
func Read(fsys fs.FS, name string, read func(*Scanner)) Problems {
	f, err := Open(fsys, name)
	if err != nil {
		return Problems{{File: name, Severity: Error, Message: Cause(err)}}
	}
	defer func() { _ = f.Close() }()
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	b.file.Reset(f)
	decoded := transform.NewReader(b.file, unicode.BOMOverride(transform.Nop))
	s := &Scanner{File: name, buffer: b.block, in: decoded}
	read(s)
	if len(s.Problems) == 0 {
		return nil
	}
	return s.Problems.Capped(maxProblems)
}

// Next moves to the next line. It returns false at the end of the file, and
// when the file has too many errors to go on.
func (s *Scanner) Next() bool {
	for {
		end := s.lineEnd()
		switch {
		case end > maxLine || end < 0 && len(s.rest) > maxLine:
			s.Line++
			s.Stop("the line is over the limit of 1 MiB")
			return false
		case end >= 0 && (end+1 < len(s.rest) || s.atEnd): // a CR that ends the buffer may be half of a CRLF
			s.line, s.rest = s.rest[:end], s.rest[end:]
			if len(s.rest) > 1 && s.rest[0] == '\r' && s.rest[1] == '\n' {
				s.rest = s.rest[1:]
			}
			s.rest = s.rest[1:]
		case !s.atEnd:
			s.fill()
			continue
		case len(s.rest) == 0:
			return false
		default:
			s.line = bytes.TrimRight(s.rest, "\x1a") // the end-of-file mark of DOS
			s.rest = nil
		}
		s.Line++
		return true
	}
}

func (s *Scanner) lineEnd() int {
	if !s.hasCR {
		return bytes.IndexByte(s.rest, '\n')
	}
	for i, c := range s.rest {
		if c == '\n' || c == '\r' {
			return i
		}
	}
	return -1
}

func (s *Scanner) fill() {
	if len(s.rest) > len(s.buffer)/2 {
		s.buffer = make([]byte, 2*len(s.buffer))
	}
	kept := copy(s.buffer, s.rest)
	n, err := io.ReadFull(s.in, s.buffer[kept:])
	s.rest = s.buffer[:kept+n]
	s.atEnd = err != nil
	s.hasCR = bytes.IndexByte(s.rest, '\r') >= 0
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.Stop(Cause(err))
	} else if zero := bytes.IndexByte(s.rest, 0); zero >= 0 {
		s.Line += 1 + bytes.Count(s.rest[:zero], []byte{'\n'})
		s.Stop("this is not text: it holds zero bytes. Save it as UTF-8, or as UTF-16 with a byte-order mark")
	}
}

// Bytes returns the line, without its ending. It is good until Next.
func (s *Scanner) Bytes() []byte { return s.line }

// Peek returns the start of what has not been read yet.
func (s *Scanner) Peek() []byte {
	if len(s.rest) == 0 && !s.atEnd {
		s.fill()
	}
	return s.rest
}

// Stopped reports whether the file was given up before its end.
func (s *Scanner) Stopped() bool { return s.in == nil }

// Stop reports an error after which nothing more is read.
func (s *Scanner) Stop(message string) {
	if !s.Stopped() {
		s.add(s.Problem(Error, message))
		s.in = nil
		s.rest = nil
		s.atEnd = true
	}
}

// Report adds a problem at a line of the file. Repeats are folded as by Problems.Capped.
func (s *Scanner) Report(line int, severity Severity, message string) {
	if severity == Error {
		s.errors++
		if s.errors == maxProblems {
			s.Stop("too many errors: the rest of the file was not read")
			return
		}
	} else if len(s.Problems) >= maxTallied {
		return
	}
	s.add(Place{s.File, line}.Problem(severity, message))
}

func (s *Scanner) add(p Problem) {
	s.tally.add(p, maxProblems)
	s.Problems = s.tally.problems
}

// Errorf reports an error in the current line.
func (s *Scanner) Errorf(format string, args ...any) {
	s.Report(s.Line, Error, fmt.Sprintf(format, args...))
}

// Warnf reports a warning about the current line.
func (s *Scanner) Warnf(format string, args ...any) {
	s.Report(s.Line, Warning, fmt.Sprintf(format, args...))
}

// Once returns true only the first time that it is called with a subject, in each file.
// It is for warnings that would otherwise be given on every line.
func (s *Scanner) Once(subject string) bool {
	if s.subjectsSeen[subject] {
		return false
	}
	if s.subjectsSeen == nil {
		s.subjectsSeen = map[string]bool{}
	}
	s.subjectsSeen[subject] = true
	return true
}
