package recall

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"os"
	"path/filepath"
	"strings"

	"github.com/yuin/goldmark/util"
	"golang.org/x/sys/unix"

	"familiar/memory/language"
	"familiar/model"
)

// scanBytes is the buffer that holds all but the largest logs.
const scanBytes = 64 << 10

// scanner rules out files without parsing them, with buffers that it keeps.
type scanner struct {
	workspace   string
	root        int
	words       []term
	raw, folded []byte
}

// newScanner looks for a query's words in the files of a workspace, whose folder is open as root.
func newScanner(workspace string, root *os.File, q query) *scanner {
	s := &scanner{workspace: workspace, root: int(root.Fd()), raw: make([]byte, scanBytes)}
	for _, term := range q.terms {
		for word := range strings.FieldsSeq(term.text) { // a phrase may be wrapped in the file
			s.words = append(s.words, newTerm(word))
		}
	}
	return s
}

// read takes three system calls for an ordinary log, where package os takes
// twice as many. Anything out of the ordinary goes to model.ReadFile.
func (s *scanner) read(file string) ([]byte, error) {
	if fd, err := unix.Openat(s.root, file, model.ReadFlags|unix.O_CLOEXEC, 0); err == nil {
		n, err := unix.Pread(fd, s.raw, 0)
		_ = unix.Close(fd)
		if err == nil && n < len(s.raw) {
			return s.raw[:n], nil
		}
	}
	return model.ReadFile(filepath.Join(s.workspace, file), model.MaxDocumentBytes)
}

func (s *scanner) holdsTerms(content []byte) bool {
	if len(content) > 0 && content[0] >= 0xEF { // it may start with a byte-order mark
		content = []byte(model.Text(content))
	}
	for _, word := range s.words {
		if !s.holds(content, word) {
			return false
		}
	}
	return true
}

// holds folds only the words that could have the term in them.
func (s *scanner) holds(content []byte, t term) bool {
	for len(content) > 0 {
		at := t.suspect(content)
		end := byte(' ')
		if at == 0 { // in another script every word is suspect, so take the line
			end = '\n'
		}
		part, rest, _ := bytes.Cut(content[bytes.LastIndexByte(content[:at], ' ')+1:], []byte{end})
		if s.folded = language.AppendFolded(s.folded[:0], part); t.in(util.BytesToReadOnlyString(s.folded)) {
			return true
		}
		content = rest
	}
	return false
}

// suspect returns the first place in unfolded text that could be part of the term: one with the two
// rarest bytes in either case, or with more than ASCII. It takes 16 bytes at a time, and suspects the last few.
func (t term) suspect(text []byte) int {
	const lower = 0x20 * language.LowBits
	first := min(t.rare, t.second)
	last := max(t.rare, t.second)
	x := uint64(t.text[first])*language.LowBits | lower
	y := uint64(t.text[last])*language.LowBits | lower
	// marks sets the top bit of each byte of here that matches x while that of ahead matches y, or is not ASCII.
	marks := func(here, ahead []byte) uint64 {
		word := binary.LittleEndian.Uint64(here)
		differs := (word | lower ^ x) | (binary.LittleEndian.Uint64(ahead) | lower ^ y)
		return ((differs-language.LowBits)&^differs | word) & language.TopBits
	}
	here := text
	ahead := text[min(last-first, len(text)):]
	for len(here) > 16 && len(ahead) > 16 {
		a := marks(here[:8], ahead[:8])
		b := marks(here[8:16], ahead[8:16])
		if a|b != 0 {
			if a == 0 {
				a = b
				here = here[8:]
			}
			return len(text) - len(here) + bits.TrailingZeros64(a)/8
		}
		here = here[16:]
		ahead = ahead[16:]
	}
	return len(text) - len(here)
}
