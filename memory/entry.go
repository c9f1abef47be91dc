package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/redact"
)

// Kind is the form that an entry has in its file.
type Kind string

// The forms of an entry.
const (
	KindBullet Kind = "bullet"
	KindTask   Kind = "task"
	KindSteps  Kind = "steps"
	KindProse  Kind = "paragraph"
	KindTable  Kind = "table"
	KindCode   Kind = "code"
	KindTurn   Kind = "turn"
	// KindStory is a short timed section, taken whole.
	KindStory Kind = "section"
)

// HeadingSeparator joins a heading to the one above it.
const HeadingSeparator = " › "

// Entry is one thing in a log that could be promoted. Its text is the agent's, so untrusted.
type Entry struct {
	// ID is the day and a hash of the content, such as 20260304-9f3c1a7be2.
	ID   string `json:"id"`
	Day  string `json:"day"`
	File string `json:"file"`
	// Line and EndLine are its first and last line, from 1.
	Line    int `json:"line"`
	EndLine int `json:"end_line"`
	// Heading is the headings above it, without the file's title.
	Heading string `json:"heading"`
	// Text is Markdown without the entry's own bullet or speaker; Raw is its lines as written.
	Text    string `json:"text"`
	Raw     string `json:"-"`
	Speaker string `json:"speaker,omitempty"`
	Kind    Kind   `json:"kind"`
	// SectionLine is the line of its "#" heading, which the entries of one section share.
	SectionLine int `json:"-"`
}

// InMemory reports whether this search result is a note of MEMORY.md, with that note's id.
func (e Entry) InMemory() bool { return e.Day == "" }

// Masked returns Text without its secrets, also one that only its heading gives away, as below "Password".
func (e Entry) Masked() string { return redact.MaskLabelled(e.Heading, e.Text) }

// Source returns the record of the entry that a promotion keeps.
func (e Entry) Source() model.Source {
	return model.Source{ID: e.ID, Day: e.Day, File: e.File, Line: e.Line, Text: e.Masked()}
}

// Sources returns the Source of each entry.
func Sources(entries []Entry) []model.Source {
	sources := make([]model.Source, len(entries))
	for i, e := range entries {
		sources[i] = e.Source()
	}
	return sources
}

type digest [5]byte

// Namer gives out the ids of one file, in reading order.
type Namer struct {
	prefix, scope string
	seen          map[digest]int
	buffer        []byte
}

func NewNamer(prefix, scope string, expected int) *Namer {
	return &Namer{prefix: prefix, scope: scope, seen: make(map[digest]int, expected)}
}

// Name depends on the words alone the first time that they appear, so that it
// outlives any edit around them. A repeat also depends on its heading and its rank there.
func (n *Namer) Name(heading, text string) string {
	n.buffer = append(append(n.buffer[:0], n.scope...), 0)
	n.buffer = AppendCanonical(n.buffer, text)
	sum := n.sum()
	if n.seen[sum] > 0 {
		n.buffer = append(append(n.buffer, 0), norm.NFC.String(heading)...)
		sum = n.sum()
	}
	for n.seen[sum] > 0 {
		n.seen[sum]++
		n.buffer = strconv.AppendInt(append(n.buffer, 0), int64(n.seen[sum]), 10)
		sum = n.sum()
	}
	n.seen[sum]++
	return n.prefix + hex.EncodeToString(sum[:])
}

func (n *Namer) sum() digest {
	sum := sha256.Sum256(n.buffer)
	return digest(sum[:len(digest{})])
}

// AppendCanonical appends text as it is however it was wrapped, bulleted or composed.
func AppendCanonical(dst []byte, text string) []byte {
	for line := range strings.Lines(norm.NFC.String(text)) {
		if line = line[len(mdscan.ListMarker(line)):]; isSinglySpaced(line) {
			dst = append(append(dst, line...), ' ')
			continue
		}
		for word := range strings.FieldsSeq(line) {
			dst = append(append(dst, word...), ' ')
		}
	}
	return dst
}

// isSinglySpaced is true of ASCII words with one space between them, as most lines are.
func isSinglySpaced(line string) bool {
	for i := range len(line) {
		if line[i]-' ' > '~'-' ' {
			return false
		}
	}
	return line != "" && line[0] != ' ' && line[len(line)-1] != ' ' && !strings.Contains(line, "  ")
}

// LogScope is what sets a file's ids apart from those of the day's other files.
// Folders that only file old logs away are left out, so that archiving keeps the marks.
func LogScope(file string) string {
	var scope []string
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if !mdscan.HasPrefixFold(folder, "archiv") && strings.Trim(folder, "0123456789-") != "" {
			scope = append(scope, folder)
		}
	}
	return path.Join(append(scope, path.Base(file))...)
}

func Ambiguous(prefix, first, second string) error {
	return model.Errorf("%s is the start of more than one id, such as %s and %s", prefix, first, second).
		WithHint("give more of it")
}
