package notes

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v3"

	"familiar/memory/blocks"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/words"
)

// The most characters in the parts of an index line, which Claude Code wants under about 150.
const (
	maxTitle = 32
	maxHook  = 90
)

// indexLine matches "[Title](file.md) — " at the start of a note.
var indexLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[*_]{0,2}\[(?:\\.|[^\]\\]|\][^(])*\]\(<?([^()<>]+)>?\)[*_]{0,2}\s*(?:[—–:-]+\s*)?`)
})

// Pointer is a line of Claude Code's index.
type Pointer struct {
	// File is the topic file that it stands for.
	File string
	// Link is the line up to its Hook, which says what the file holds.
	Link, Hook string
}

// With returns the line with another hook.
func (p Pointer) With(hook string) string {
	if p.Hook == "" && strings.HasSuffix(p.Link, ")") {
		return p.Link + " — " + words.OneLine(hook)
	}
	return p.Link + words.OneLine(hook)
}

// PointerIn reads a note of the index. It is a pointer if it opens with a link to a topic file.
func (l Layout) PointerIn(text string) (Pointer, bool) {
	match := indexLine().FindStringSubmatch(text)
	if match == nil || l.Runtime != model.ClaudeCode {
		return Pointer{}, false
	}
	file := match[1]
	if unescaped, err := url.PathUnescape(file); err == nil {
		file = unescaped
	}
	file = path.Clean(file)
	return Pointer{File: file, Link: match[0], Hook: text[len(match[0]):]}, l.IsTopic(file)
}

// PointerTo returns the index line for a topic file that says text.
func PointerTo(file, text string) string {
	target := strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E").Replace(file)
	title := strings.NewReplacer("[", "", "]", "", `\`, "").Replace(titleOf(file))
	return "[" + title + "](" + target + ") — " + Hook(text)
}

// Hook returns the one short line that stands for text, in the index and in front matter.
func Hook(text string) string {
	text = words.OneLine(inert(text))
	if short := opening(text, maxHook); short != text {
		return short + "…"
	}
	return text
}

// TopicName returns a name for a new topic file that says text. Each attempt, from 1, gives another.
func TopicName(text string, attempt int) string {
	isGap := func(r rune) bool { return !mdscan.IsWordRune(r) && !unicode.IsMark(r) }
	plain := strings.Join(strings.FieldsFunc(strings.ToLower(text), isGap), " ")
	name := cmp.Or(strings.ReplaceAll(opening(plain, maxTitle), " ", "-"), "note")
	if attempt > 1 {
		name += "-" + strconv.Itoa(attempt)
	}
	return name + ".md"
}

// opening returns at most limit characters of text, and whole words where it has spaces.
func opening(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	head := string(runes[:limit+1])
	if at := strings.LastIndexByte(head, ' '); at > len(head)/2 {
		return head[:at]
	}
	return string(runes[:limit])
}

// newFrontMatter opens a topic file that will say text. Its type is the one that its name starts with.
func newFrontMatter(file, text string) []byte {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	kind, _, _ := strings.Cut(strings.ReplaceAll(name, "-", "_"), "_")
	if !slices.Contains(model.ClaudeMemoryTypes(), kind) {
		kind = "project"
	}
	return []byte("---\nname: " + scalar(name) + "\ndescription: " + scalar(Hook(text)) +
		"\nmetadata:\n  type: " + kind + "\n---\n")
}

// scalar writes one line of text as a YAML value.
func scalar(text string) string {
	value, _ := yaml.Marshal(text) // a string cannot fail
	return strings.TrimSpace(string(value))
}

// Redescribe makes a topic file's description stand for new words, if it was the hook of the old ones.
func Redescribe(doc []byte, old, text string) []byte {
	const key = "\ndescription: "
	return []byte(strings.Replace(string(doc), key+scalar(Hook(old)), key+scalar(Hook(text)), 1))
}

// description returns what the file's front matter says that it is about, and on which line.
func (d Document) description() (text string, number int) {
	if len(d.blocks) == 0 || d.blocks[0].Kind != blocks.FrontMatter {
		return "", 0
	}
	frontMatter := d.Text[:d.blocks[0].End]
	before, rest, found := strings.Cut(frontMatter, "\ndescription:")
	if !found {
		return "", 0
	}
	var matter struct{ Description string }
	if len(frontMatter) > model.MaxConfigBytes || yaml.Unmarshal([]byte(frontMatter), &matter) != nil {
		// Agents often leave out the quotes that would make it YAML.
		matter.Description = mdscan.FirstLine(rest)
	}
	return words.OneLine(matter.Description), strings.Count(before, "\n") + 2
}
