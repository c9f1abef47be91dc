package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"familiar/model"
	"familiar/model/mdscan"
)

type digest [5]byte

// Namer gives out the ids of one file, in reading order.
type Namer struct {
	prefix, scope string
	seen          map[digest]int
	buffer        []byte
}

// NewNamer returns a namer whose ids start with prefix. The same words get other ids in another scope.
// expected is about how many it will give.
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
		line = line[len(mdscan.ListMarker(line)):]
		if isSinglySpaced(line) {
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
		if line[i] < ' ' || line[i] > '~' {
			return false
		}
	}
	return line != "" && line[0] != ' ' && line[len(line)-1] != ' ' && !strings.Contains(line, "  ")
}

// AmbiguousID is the error for a prefix that fits two ids.
func AmbiguousID(prefix, first, second string) error {
	return model.Errorf("%s is the start of more than one id, such as %s and %s", prefix, first, second).
		WithHint("give more of it")
}
