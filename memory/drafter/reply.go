package drafter

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"familiar/memory"
	"familiar/model"
	"familiar/model/words"
)

const (
	// MostChanges is how many changes of a reply are kept.
	MostChanges = 15
	// MaxReplyBytes is the longest reply that is read.
	MaxReplyBytes = 1 << 20

	mostSources = 8
	whyLetters  = 120
	// mostRead is how many changes of one list are looked at.
	mostRead = 200
)

// The operations of a change.
const (
	Add     = "add"
	Replace = "replace"
	Retire  = "retire"
)

// Reply is what stands of a drafter's answer.
type Reply struct {
	// Changes has the most important first.
	Changes []Change
	// Dropped counts those that were malformed, cited nothing real, were repeats or were too many.
	Dropped int
}

// Change is one drafted card. Its texts are untrusted.
type Change struct {
	Op, Text, Section, Why string
	// Note is what is replaced or retired.
	Note    *memory.Entry
	Sources []memory.Entry
	// Unsupported has the names and figures of Text that neither Sources nor Note has.
	Unsupported []string
}

// writtenChange is a change as a drafter spells it.
type writtenChange struct {
	Op      string `json:"op"`
	Text    string `json:"text"`
	Section string `json:"section,omitempty"`
	Note    string `json:"note,omitempty"`
	Sources idList `json:"sources"`
	Why     string `json:"why"`
}

// idList is a list of ids, which may be written as one string.
type idList []string

func (l *idList) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*l = strings.Split(one, ",")
		return nil
	}
	return json.Unmarshal(data, (*[]string)(l))
}

// Parse reads a reply, or the replies to several requests one after the other, whose changes then
// take turns. find returns the log entry or the note that has an id.
func Parse(reply string, find func(id string) (memory.Entry, bool)) (Reply, error) {
	if len(reply) > MaxReplyBytes {
		return Reply{}, model.Errorf("the drafter's reply is over 1 MiB").WithHint("ask it again")
	}
	lists := changeLists(reply)
	if len(lists) == 0 {
		return Reply{}, model.Errorf("the drafter's reply has no whole list of changes").
			WithHint(`ask it again, for JSON such as {"changes": [{"op": "add", "text": "…", "sources": ["ID"]}]}`)
	}
	var r Reply
	for _, list := range lists {
		r.Dropped += len(list)
	}
	for rank := range mostRead {
		for _, list := range lists {
			var written writtenChange
			if rank >= len(list) || len(r.Changes) == MostChanges || json.Unmarshal(list[rank], &written) != nil {
				continue
			}
			if c, ok := written.resolve(find); ok && !slices.ContainsFunc(r.Changes, c.repeats) {
				r.Changes = append(r.Changes, c)
				r.Dropped--
			}
		}
	}
	return r, nil
}

// changeLists finds each list of changes amid fences and chat, and leaves out a model's thinking aloud.
func changeLists(reply string) [][]json.RawMessage {
	reply = regexp.MustCompile(`(?s)<think>.*?</think>`).ReplaceAllString(reply, "")
	starts := regexp.MustCompile(`"changes"\s*:\s*\[`).FindAllStringIndex(reply, 4*mostRequests)
	var lists [][]json.RawMessage
	for _, start := range starts {
		// Models write trailing commas and comments, which this forgives.
		standard, err := hujson.Standardize([]byte(bracketed(reply[start[1]-1:])))
		var list []json.RawMessage
		if err == nil && json.Unmarshal(standard, &list) == nil {
			lists = append(lists, list)
		}
	}
	return lists
}

// bracketed returns a text up to the bracket that closes its first, or "" if none does or it nests deeply.
func bracketed(text string) string {
	const deepest = 16
	depth := 0
	quoted := false
	for i := 0; i < len(text) && depth < deepest; i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			if depth--; depth == 0 {
				return text[:i+1]
			}
		}
	}
	return ""
}

func (w writtenChange) resolve(find func(id string) (memory.Entry, bool)) (Change, bool) {
	c := Change{
		Op:      strings.ToLower(strings.TrimSpace(w.Op)),
		Text:    strings.TrimPrefix(restored(w.Text), "- "),
		Section: cut(strings.TrimLeft(restored(w.Section), "# "), headingLetters),
		Why:     cut(restored(w.Why), whyLetters),
	}
	var evidence []string
	for _, id := range w.Sources[:min(len(w.Sources), mostSources)] {
		e, ok := find(strings.Trim(id, "[] "))
		if ok && !e.InMemory() && !slices.Contains(c.Sources, e) {
			c.Sources = append(c.Sources, e)
			evidence = append(evidence, e.Day, e.Heading, e.Speaker, e.Text)
		}
	}
	switch c.Op {
	case Add:
	case Replace, Retire:
		note, ok := find(strings.Trim(w.Note, "[] "))
		if !ok || !note.InMemory() || note.Kind == memory.KindHeading ||
			words.OneLine(note.Text) == c.Text && c.Op == Replace {
			return Change{}, false
		}
		c.Note = &note
		c.Section = note.Heading
		evidence = append(evidence, note.Heading, note.Text)
	default:
		return Change{}, false
	}
	if c.Op == Retire {
		c.Text = ""
	} else if c.Text == "" || utf8.RuneCountInString(c.Text) > noteLetters {
		return Change{}, false
	}
	c.Unsupported = unsupported(c.Text, strings.Join(evidence, "\n"))
	return c, len(c.Sources) > 0
}

// restored puts a drafter's text on one line, and undoes [inert].
func restored(text string) string {
	return strings.NewReplacer("<\\/", "</", fullWidthAt, "@").Replace(words.OneLine(text))
}

func (c Change) repeats(other Change) bool {
	if c.Note != nil && other.Note != nil {
		return c.Note.ID == other.Note.ID
	}
	return strings.EqualFold(c.Text, other.Text)
}
