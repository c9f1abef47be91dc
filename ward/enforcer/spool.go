package enforcer

import (
	"bytes"
	"cmp"
	"io"
	"os"

	"familiar/model"
	"familiar/ward/ledger"
)

// spoolMemory is how much content a spool holds in memory.
const spoolMemory = 8 << 20

// spool holds the versions that a txn will store, by hash, so that its memory does not grow with them.
// What does not fit goes to a file with no name in the state folder.
type spool struct {
	dir      string
	versions map[string]*io.SectionReader
	inMemory int64
	file     *os.File
	end      int64
}

// add takes a version of about this size, and reports whether it is new to the spool.
func (s *spool) add(from io.Reader, size int64) (hash string, added bool, err error) {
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
	return hash, true, nil
}

func (s *spool) open() error {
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

// version returns a reader at the start of a version, or nil if the spool lacks it.
func (s *spool) version(hash string) *io.SectionReader {
	held := s.versions[hash]
	if held == nil {
		return nil
	}
	return io.NewSectionReader(held, 0, held.Size())
}

func (s *spool) close() {
	clear(s.versions)
	if s.file != nil {
		_ = s.file.Close()
		s.file = nil
	}
}

// keep stores a version of a file with the txn, and returns its hash.
func (t *txn) keep(content []byte) string {
	if content == nil {
		return ""
	}
	hash, err := t.keepFrom(bytes.NewReader(content), int64(len(content)))
	t.err = cmp.Or(t.err, err)
	return hash
}

// keepFile is keep for a file of the workspace, which it never holds whole. With no file, the hash is empty.
func (t *txn) keepFile(path string) (hash string, err error) {
	err = t.e.stream(path, func(file io.Reader, size int64) (err error) {
		hash, err = t.keepFrom(file, size)
		return err
	})
	return hash, err
}

func (t *txn) keepFrom(from io.Reader, size int64) (string, error) {
	hash, added, err := t.spool.add(from, size)
	if added {
		t.KeepFrom(hash, t.spool.version(hash))
	}
	return hash, err
}

// content returns a version that the txn or the ledger has.
func (t *txn) content(hash string) ([]byte, error) {
	held := t.spool.version(hash)
	if held == nil {
		return t.e.ledger.Exact(hash)
	}
	content := make([]byte, held.Size())
	_, err := io.ReadFull(held, content)
	return content, err
}

// copyVersion is content for a version that need not be held whole.
func (t *txn) copyVersion(to io.Writer, hash string) error {
	held := t.spool.version(hash)
	if held == nil {
		return t.e.ledger.Copy(to, hash)
	}
	_, err := io.Copy(to, held)
	return err
}
