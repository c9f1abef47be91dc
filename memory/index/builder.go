package index

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/memory/survey"
	"familiar/memory/terms"
	"familiar/model/redact"
)

const (
	pageBytes  = 4 << 10
	longestKey = 80
	// longestLabel and labelWords bound what counts as a label before a colon.
	longestLabel = 40
	labelWords   = 3
	// fewestAlone is the fewest words that say the same under any heading.
	fewestAlone = 3
)

// Builder makes one segment.
type Builder struct {
	masker redact.Masker
	runs   []Run
	shapes Shapes
	// numbers gives each word its place in lists.
	numbers map[string]int32
	lists   []list
	// used is the words of the entry that is being added.
	used    []int32
	entries int32
	said    []byte
}

// list is the postings of a word so far.
type list struct {
	key      string
	postings Postings
	last     int32
	// use is how the entry that is being added uses the word.
	use Use
}

// NewBuilder returns a builder that leaves out all that masker finds.
func NewBuilder(masker redact.Masker) *Builder {
	return &Builder{masker: masker, numbers: map[string]int32{}}
}

// Add indexes one version of a file.
func (b *Builder) Add(stamp survey.Stamp, file memory.Parsed) {
	run := Run{Stamp: stamp, Start: b.entries, End: b.entries, Kind: KindOf(file.From), Warns: len(file.Warnings) > 0}
	if len(file.Entries) == 0 {
		b.runs = append(b.runs, run)
	}
	name := b.masker.Mask(nameOf(file))
	for day := range groups(file.Entries, func(a, b *memory.Entry) bool { return a.Day == b.Day }) {
		run.Start = b.entries
		run.Day = DayOf(day[0].Day)
		run.Words = 0
		for section := range groups(day, SameSection) {
			run.Words += b.addSection(section, name+"\n"+b.masker.Mask(section[0].Heading))
		}
		run.End = b.entries
		b.runs = append(b.runs, run)
		run.Offset += int32(len(day))
	}
}

// SameSection reports whether two entries of a file are under one heading.
func SameSection(a, b *memory.Entry) bool {
	return a.SectionLine == b.SectionLine && a.Heading == b.Heading && a.Day == b.Day
}

// groups yields each stretch of entries that belong together.
func groups(entries []memory.Entry, together func(a, b *memory.Entry) bool) func(func([]memory.Entry) bool) {
	return func(yield func([]memory.Entry) bool) {
		for len(entries) > 0 {
			end := 1
			for end < len(entries) && together(&entries[0], &entries[end]) {
				end++
			}
			if !yield(entries[:end]) {
				return
			}
			entries = entries[end:]
		}
	}
}

// nameOf returns the words of a file's name that may say what it is about.
func nameOf(file memory.Parsed) string {
	if file.From == memory.FromMemory {
		return ""
	}
	name := strings.TrimSuffix(path.Base(file.File), path.Ext(file.File))
	return strings.TrimFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
}

// addSection returns how many words the entries have.
func (b *Builder) addSection(section []memory.Entry, heading string) (words int32) {
	var headingWords []int32
	for token := range terms.Split(heading) {
		headingWords = append(headingWords, b.number(token.Term))
	}
	for i, entry := range section {
		for _, word := range headingWords {
			b.note(word, InHeading)
		}
		count := b.addText(&entry)
		if count < fewestAlone {
			b.said = append(b.said, entry.Heading...)
		}
		b.shapes = b.shapes.add(Shape{
			Print:  crc32.ChecksumIEEE(b.said),
			Words:  uint16(min(count, mostWords)),
			Before: uint8(min(i, math.MaxUint8)),
			After:  uint8(min(len(section)-1-i, math.MaxUint8)),
			Asks:   strings.HasSuffix(entry.Text, "?") || strings.HasSuffix(entry.Text, "？"),
		})
		words += int32(count)
		b.endEntry()
	}
	return words
}

// addText notes the words of an entry, leaves in b.said what its repeats would share, and counts the words.
func (b *Builder) addText(entry *memory.Entry) (count int) {
	text := b.masker.Mask(entry.Masked())
	stamp := 0
	if entry.From == memory.FromLog {
		stamp = stampLength(text)
	}
	label := stamp + labelLength(text[stamp:])
	for token := range terms.Split(entry.Speaker) {
		b.note(b.number(token.Term), InLabel)
	}
	b.said = append(b.said[:0], entry.Speaker...)
	for token := range terms.Split(text) {
		word := b.number(token.Term)
		if token.Start >= stamp && token.End <= label {
			b.note(word, InLabel)
		} else {
			b.note(word, 1)
		}
		if !token.Part && token.Start >= stamp {
			count++
			b.said = append(append(b.said, token.Term...), ' ')
		}
	}
	// Signs such as a tick, a cross or a minus tell apart entries whose words are the same.
	for _, r := range text[stamp:] {
		if r > unicode.MaxASCII && unicode.IsSymbol(r) || strings.ContainsRune("+-<>$%", r) {
			b.said = append(b.said, string(r)...)
		}
	}
	return count
}

// stampLength returns how much of the start of a text only says when it was written.
func stampLength(text string) int {
	if !strings.ContainsAny(text[:min(len(text), 3)], "[0123456789") {
		return 0
	}
	return len(language.LeadingStamp().FindString(text))
}

// labelLength returns the length of a speaker or a subject that starts a text, as in "Mira: yes", or zero.
func labelLength(text string) int {
	head := text[:min(len(text), longestLabel)]
	end := strings.IndexAny(head, ":：\n")
	if end <= 0 || head[end] == '\n' || strings.Count(head[:end], " ") >= labelWords {
		return 0
	}
	if head[end] == ':' && !strings.ContainsAny(text[end+1:min(len(text), end+2)], " *\n") {
		return 0 // an address or a time
	}
	return end
}

func (b *Builder) number(word []byte) int32 {
	number, known := b.numbers[string(word)]
	if !known {
		number = int32(len(b.lists))
		key := keyOf(string(word))
		b.numbers[key[1:]] = number
		b.lists = append(b.lists, list{key: key})
	}
	return number
}

func (b *Builder) note(word int32, use Use) {
	l := &b.lists[word]
	if l.use == 0 {
		b.used = append(b.used, word)
	}
	count := min(l.use&countMask+use&countMask, countMask)
	l.use = (l.use|use)&^countMask | count
}

func (b *Builder) endEntry() {
	for _, word := range b.used {
		l := &b.lists[word]
		l.postings = binary.AppendUvarint(l.postings, uint64(b.entries-l.last)<<useBits|uint64(l.use))
		l.last = b.entries
		l.use = 0
	}
	b.used = b.used[:0]
	b.entries++
}

// sortable is a list, with the start of its key as a number, which is much quicker to compare.
type sortable struct {
	start  uint64
	number int
}

func (b *Builder) inOrder() []sortable {
	order := make([]sortable, len(b.lists))
	for i := range b.lists {
		var start [8]byte
		copy(start[:], b.lists[i].key)
		order[i] = sortable{binary.BigEndian.Uint64(start[:]), i}
	}
	slices.SortFunc(order, func(x, y sortable) int {
		if x.start != y.start {
			return cmp.Compare(x.start, y.start)
		}
		return strings.Compare(b.lists[x.number].key, b.lists[y.number].key)
	})
	return order
}

// Segment returns the index of all that was added.
func (b *Builder) Segment() *Segment {
	s := &Segment{Runs: b.runs, shapes: b.shapes, pages: map[int][]byte{}}
	var page []byte
	for _, next := range b.inOrder() {
		word := b.lists[next.number].key
		postings := b.lists[next.number].postings
		if page == nil || len(page)+len(postings) > pageBytes {
			page = make([]byte, 0, pageBytes+longestKey)
			s.firstKeys = append(s.firstKeys, word)
		}
		page = appendBytes(appendBytes(page, word), []byte(postings))
		s.pages[len(s.firstKeys)] = page
	}
	return s
}
