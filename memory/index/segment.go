package index

import (
	"bytes"
	"encoding/binary"
	"sort"
	"strings"
	"sync"

	"familiar/memory"
	"familiar/memory/survey"
)

// cachedPages is the most pages that a stored segment keeps in memory.
const cachedPages = 256

// Segment is the index of some versions of files. Its entries are numbered from zero, run after run.
// It may be shared between goroutines.
//
// Its first page has a [Shape] for each entry. The others have its words in order, each with its postings.
type Segment struct {
	Runs []Run
	// firstKeys has the first key of each page of words.
	firstKeys []string

	id int64
	// load reads a page. It is nil if the segment was never stored, and so has all its pages.
	load   func(page int) ([]byte, error)
	mu     sync.Mutex
	pages  map[int][]byte
	shapes Shapes
}

// Run is the entries that a file has in a row for one day. Every file has at least one, which may be empty.
type Run struct {
	Stamp survey.Stamp
	// Start and End are its entries' numbers in the segment. Offset is the first one's in the file.
	Start, End, Offset int32
	// Words counts the words of its entries.
	Words int32
	Day   Day
	Kind  Kind
	// Warns means that the file's reader has a warning about it.
	Warns bool
}

// Kind is a [memory.SourceKind], in order from the most curated.
type Kind uint8

// The kinds of run.
const (
	Note Kind = iota
	Topic
	Log
)

// KindOf returns the kind of a source's runs.
func KindOf(from memory.SourceKind) Kind {
	switch from {
	case memory.FromMemory:
		return Note
	case memory.FromLog:
		return Log
	}
	return Topic
}

// Shape is what ranking needs to know of an entry beyond its words.
type Shape struct {
	// Print is the same for entries that say the same.
	Print uint32
	Words uint16
	// Before and After count the entries on each side of it in its section, up to 255.
	Before, After uint8
	// Asks means that it ends with a question.
	Asks bool
}

// Shapes holds the shape of each entry of a segment.
type Shapes []byte

const (
	shapeBytes = 8
	// mostWords leaves a bit for Asks.
	mostWords = 1<<15 - 1
)

// At returns the shape of an entry.
func (s Shapes) At(entry int32) Shape {
	packed := binary.LittleEndian.Uint64(s[int(entry)*shapeBytes:])
	words := uint16(packed >> 32)
	return Shape{uint32(packed), words & mostWords, uint8(packed >> 48), uint8(packed >> 56), words > mostWords}
}

func (s Shapes) add(shape Shape) Shapes {
	s = binary.LittleEndian.AppendUint32(s, shape.Print)
	if shape.Asks {
		shape.Words |= mostWords + 1
	}
	s = binary.LittleEndian.AppendUint16(s, shape.Words)
	return append(s, shape.Before, shape.After)
}

// Use says how an entry uses a word.
type Use uint8

// The uses, which add up.
const (
	// countMask holds how often the text has the word, up to three times.
	countMask Use = 3
	// InHeading is for a word of the entry's headings or of its file's name.
	InHeading Use = 4
	// InLabel is for its speaker, or the words before an early colon.
	InLabel Use = 8

	useBits = 4
)

// Count returns how often the entry's text has the word, up to three times.
func (u Use) Count() int { return int(u & countMask) }

// Postings lists the entries that have one word.
type Postings []byte

// All yields each entry, in order.
func (p Postings) All(yield func(entry int32, use Use) bool) {
	entry := int32(0)
	for len(p) > 0 {
		packed, size := binary.Uvarint(p)
		p = p[size:]
		entry += int32(packed >> useBits)
		if !yield(entry, Use(packed&(1<<useBits-1))) {
			return
		}
	}
}

// Len returns the number of entries.
func (s *Segment) Len() int {
	if len(s.Runs) == 0 {
		return 0
	}
	return int(s.Runs[len(s.Runs)-1].End)
}

// Shapes returns the shapes of the entries.
func (s *Segment) Shapes() (_ Shapes, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shapes == nil && s.load != nil {
		s.shapes, err = s.load(0)
	}
	return s.shapes, err
}

// Words calls visit with each word that starts with prefix.
func (s *Segment) Words(prefix string, visit func(word []byte, postings Postings)) error {
	if err := s.ShortWords(prefix, visit); err != nil {
		return err
	}
	return s.keys(string(longClass)+prefix, visit)
}

// ShortWords is Words for those of at most five bytes. It reads far less where a prefix is short.
func (s *Segment) ShortWords(prefix string, visit func(word []byte, postings Postings)) error {
	if len(prefix) > shortBytes {
		return nil
	}
	return s.keys(string(shortClass)+prefix, visit)
}

// A word is kept under a key that starts with its class, so that the short words lie together.
const (
	shortClass = 'a'
	longClass  = 'b'
	shortBytes = 5
)

func keyOf(word string) string {
	if len(word) <= shortBytes {
		return string(shortClass) + word
	}
	return string(longClass) + word
}

// Word returns the postings of one word.
func (s *Segment) Word(word string) (Postings, error) {
	key := keyOf(word)
	after := sort.Search(len(s.firstKeys), func(i int) bool { return s.firstKeys[i] > key })
	if after == 0 {
		return nil, nil
	}
	page, err := s.page(after)
	for r := reader(page); len(r) > 0; {
		other := r.bytes()
		if postings := r.bytes(); string(other) == key {
			return postings, nil
		}
	}
	return nil, err
}

func (s *Segment) keys(prefix string, visit func(word []byte, postings Postings)) error {
	after := sort.Search(len(s.firstKeys), func(i int) bool { return s.firstKeys[i] > prefix })
	for at := max(after-1, 0); at < len(s.firstKeys); at++ {
		if at >= after && !strings.HasPrefix(s.firstKeys[at], prefix) {
			break
		}
		page, err := s.page(1 + at)
		if err != nil {
			return err
		}
		for r := reader(page); len(r) > 0; {
			word := r.bytes()
			postings := r.bytes()
			if len(word) >= len(prefix) && string(word[:len(prefix)]) == prefix {
				visit(word[1:], postings)
			}
		}
	}
	return nil
}

// WordsHolding calls visit with each word that has part after its first byte. It reads every page.
func (s *Segment) WordsHolding(part []byte, visit func(Postings)) error {
	for at := range s.firstKeys {
		page, err := s.page(1 + at)
		if err != nil {
			return err
		}
		if !bytes.Contains(page, part) {
			continue
		}
		for r := reader(page); len(r) > 0; {
			word := r.bytes()
			if postings := r.bytes(); bytes.Contains(word[2:], part) {
				visit(postings)
			}
		}
	}
	return nil
}

func (s *Segment) page(number int) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if page, ok := s.pages[number]; ok {
		return page, nil
	}
	page, err := s.load(number)
	if err != nil {
		return nil, err
	}
	if len(s.pages) >= cachedPages {
		clear(s.pages)
	}
	s.pages[number] = page
	return page, nil
}
