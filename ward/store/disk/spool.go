package disk

import (
	"bytes"
	"io"
	"os"

	"familiar/model"
	"familiar/ward/ledger"
)

// spoolMemory is how much content a spool holds in memory.
const spoolMemory = 8 << 20

// Spool holds the versions that a transaction will store, so that its memory does not grow with them.
// What does not fit goes to a file with no name in the state folder.
type Spool struct {
	dir      string
	versions map[string]*io.SectionReader
	order    []string
	inMemory int64
	file     *os.File
	end      int64
}

// NewSpool returns an empty spool that overflows into a state folder.
func NewSpool(dir string) *Spool {
	return &Spool{dir: dir, versions: map[string]*io.SectionReader{}}
}

// Hashes lists the versions in the order in which they came.
func (s *Spool) Hashes() []string { return s.order }

// Add takes a version of about this size, and reports whether it is new to the spool.
func (s *Spool) Add(from io.Reader, size int64) (hash string, added bool, err error) {
	var version *io.SectionReader
	if s.inMemory+size <= spoolMemory {
		content := bytes.NewBuffer(make([]byte, 0, size))
		hash, size, err = ledger.HashCopy(content, from)
		version = io.NewSectionReader(bytes.NewReader(content.Bytes()), 0, size)
		s.inMemory += size
	} else if err = s.open(); err == nil {
		hash, size, err = ledger.HashCopy(io.NewOffsetWriter(s.file, s.end), from)
		version = io.NewSectionReader(s.file, s.end, size)
		s.end += size
	}
	if err != nil || s.versions[hash] != nil {
		return hash, false, err
	}
	s.versions[hash] = version
	s.order = append(s.order, hash)
	return hash, true, nil
}

func (s *Spool) open() error {
	if s.file != nil {
		return nil
	}
	file, err := os.CreateTemp(s.dir, "spool")
	if err == nil {
		s.file = file
		err = os.Remove(file.Name())
	}
	if err != nil {
		return model.Errorf("cannot write beside the ledger: %w", err).
			WithHint("make %s writable, and see that the disk has room", s.dir)
	}
	return nil
}

// Version returns a reader at the start of a version, or nil if the spool lacks it.
// A nil spool lacks them all.
func (s *Spool) Version(hash string) *io.SectionReader {
	if s == nil {
		return nil
	}
	held := s.versions[hash]
	if held == nil {
		return nil
	}
	return io.NewSectionReader(held, 0, held.Size())
}

// Close lets go of every version.
func (s *Spool) Close() {
	clear(s.versions)
	s.order = nil
	if s.file != nil {
		_ = s.file.Close()
		s.file = nil
	}
}
