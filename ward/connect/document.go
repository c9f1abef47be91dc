package connect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/tailscale/hujson"

	"familiar/model/mdscan"
	"familiar/ward/harness"
)

// document is a JSON file, perhaps with comments, and where each value lies in its text.
// An edit splices the text, so every other byte stays as it was.
type document struct {
	text string
	root hujson.Value
}

// json5Tokens finds comments and double-quoted strings only so as to step over them.
var json5Tokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\pL\pN_$.+-]+`)
})

// parseDocument also reads the bare keys and single quotes of JSON5, if asked to.
func parseDocument(text string, json5 bool) (document, error) {
	standard, origin := standardise(text, json5)
	root, err := hujson.Parse(append(standard, '\n')) // a last line may be a comment
	if err != nil {
		return document{}, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	for value := range root.All() {
		value.StartOffset = origin[value.StartOffset]
		value.EndOffset = origin[value.EndOffset]
	}
	return document{text, root}, nil
}

// standardise returns the text as hujson reads it: with no byte order mark and, for JSON5, with
// double quotes round each bare or single-quoted word. Origin has, for each byte of the result
// and for its end, the offset in text.
func standardise(text string, json5 bool) (standard []byte, origin []int) {
	done := len(text) - len(strings.TrimPrefix(text, mdscan.ByteOrderMark))
	copyUpTo := func(end int) {
		for ; done < end; done++ {
			standard = append(standard, text[done])
			origin = append(origin, done)
		}
	}
	var tokens [][]int
	if json5 {
		tokens = json5Tokens().FindAllStringIndex(text, -1)
	}
	for _, token := range tokens {
		start := token[0]
		end := token[1]
		word := text[start:end]
		isKey := strings.HasPrefix(strings.TrimLeft(text[end:], " \t\r\n"), ":")
		if word[0] == '/' || word[0] == '"' || !isKey && json.Valid([]byte(word)) {
			continue
		}
		copyUpTo(start)
		standard = append(standard, harness.Quote(strings.Trim(word, "'"))...)
		for len(origin) < len(standard) {
			origin = append(origin, start)
		}
		done = end
	}
	copyUpTo(len(text))
	return standard, append(origin, len(text))
}

// item is a member of an object, or an element of an array, which has no name.
type item struct {
	name  string
	start int
	value *hujson.Value
}

func items(container *hujson.Value) []item {
	var all []item
	switch within := container.Value.(type) {
	case *hujson.Object:
		for i := range within.Members {
			member := &within.Members[i]
			name := member.Name.Value.(hujson.Literal).String()
			all = append(all, item{name, member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range within.Elements {
			all = append(all, item{"", within.Elements[i].StartOffset, &within.Elements[i]})
		}
	}
	return all
}

// member returns the index of the last member with this name, which is the one that counts, or -1.
func member(all []item, name string) int {
	i := len(all) - 1
	for i >= 0 && all[i].name != name {
		i--
	}
	return i
}

// find follows names down from the root, and returns nil if one is missing.
func (d document) find(names ...string) *hujson.Value {
	value := &d.root
	for _, name := range names {
		all := items(value)
		i := member(all, name)
		if i < 0 {
			return nil
		}
		value = all[i].value
	}
	return value
}

// Has reports whether the file has a value under nested keys.
func (d document) Has(keys ...string) bool { return d.find(keys...) != nil }

// HasItems reports whether that value is a list or an object with something in it.
func (d document) HasItems(keys ...string) bool {
	value := d.find(keys...)
	return value != nil && items(value) != nil
}

// compact is the value as standard JSON with no space.
func compact(value *hujson.Value) string {
	plain := value.Clone()
	plain.Minimize()
	return plain.String()
}

// canonical is the same for values that differ only in layout, escapes and the order of keys.
func canonical(value *hujson.Value) string {
	var decoded any
	_ = json.Unmarshal([]byte(compact(value)), &decoded) // it has been parsed once
	encoded, _ := json.Marshal(decoded)
	return string(encoded)
}

func (d document) lineOf(value *hujson.Value) int {
	return strings.Count(d.text[:value.StartOffset], "\n") + 1
}

func (d document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// step is one level of the file's own indentation.
func (d document) step() string {
	if all := items(&d.root); all != nil && d.indentAt(all[0].start) != "" {
		return d.indentAt(all[0].start)
	}
	return "  "
}

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d document) layOut(value *hujson.Value, indent string) string {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(compact(value)), indent, d.step())
	return strings.ReplaceAll(text.String(), "\n", lineEnd(d.text))
}

// comma returns the offset of the comma after an item, or -1.
func (d document) comma(it item) int {
	if at := it.value.EndOffset + len(it.value.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

func (d document) replace(old, with *hujson.Value) string {
	return d.text[:old.StartOffset] + d.layOut(with, d.indentAt(old.StartOffset)) + d.text[old.EndOffset:]
}

// insert puts an item last in its container, laid out like its neighbours.
func (d document) insert(container *hujson.Value, it item) string {
	closer := container.EndOffset - 1
	at := len(strings.TrimRight(d.text[:closer], " \t\r\n"))
	closesOnOwnLine := strings.Contains(d.text[at:closer], "\n")
	outer := d.indentAt(container.StartOffset)
	label := ""
	if it.name != "" {
		label = harness.Quote(it.name) + ": "
	}
	onOwnLine := func(indent string) string {
		return lineEnd(d.text) + indent + label + d.layOut(it.value, indent)
	}

	all := items(container)
	if all == nil {
		added := onOwnLine(outer + d.step())
		if !closesOnOwnLine {
			added += lineEnd(d.text) + outer
		}
		return d.text[:at] + added + d.text[at:]
	}
	last := all[len(all)-1]
	added := " " + label + compact(it.value)
	if closesOnOwnLine {
		added = onOwnLine(d.indentAt(last.start))
	}
	if d.comma(last) >= 0 {
		return d.text[:at] + added + "," + d.text[at:]
	}
	end := last.value.EndOffset
	return d.text[:end] + "," + d.text[end:at] + added + d.text[at:]
}

// delete takes out an item with its comma and its line. The comments around it stay.
func (d document) delete(container *hujson.Value, index int) string {
	all := items(container)
	it := all[index]
	before := d.text[:it.start]
	after := d.text[it.value.EndOffset:]
	if comma := d.comma(it); comma >= 0 {
		after = d.text[it.value.EndOffset:comma] + d.text[comma+1:]
	} else if index > 0 {
		comma = d.comma(all[index-1])
		before = before[:comma] + before[comma+1:]
	}
	before = strings.TrimRight(before, " \t")
	if rest := strings.TrimLeft(after, " \t\r"); rest[0] == '\n' && strings.HasSuffix(before, "\n") {
		before = strings.TrimSuffix(before[:len(before)-1], "\r")
	}
	// A container that is left empty closes up.
	rest := strings.TrimLeft(after, " \t\r\n")
	if len(before) == container.StartOffset+1 && strings.ContainsAny(rest[:1], "}]") {
		after = rest
	}
	return before + after
}
