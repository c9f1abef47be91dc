package ward

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"familiar/model"
)

// node is a value of the document, or the absence of one. Its readers record a
// problem for a value of the wrong type, and return the zero value.
type node struct {
	doc *document
	// pointer is the JSON pointer that the contract's validator reports, and name is for the person.
	pointer string
	name    string
	value   any
}

func (n node) present() bool { return n.value != nil }

func (n node) isTable() bool {
	_, ok := n.value.(map[string]any)
	return ok
}

func (n node) isText() bool {
	_, ok := n.value.(string)
	return ok
}

// at returns the value under a key of a table.
func (n node) at(key string) node {
	table, _ := n.value.(map[string]any)
	name := key
	if key == "" || strings.ContainsAny(key, ". ") {
		name = strconv.Quote(key)
	}
	return node{
		doc:     n.doc,
		pointer: n.pointer + "/" + escapePointer(key),
		name:    strings.TrimPrefix(n.name+"."+name, "."),
		value:   table[key],
	}
}

// line returns the line of the value or, if it is absent, of the nearest table that would hold it.
func (n node) line() int {
	for pointer := n.pointer; pointer != ""; pointer = pointer[:strings.LastIndexByte(pointer, '/')] {
		if at, ok := n.doc.places[pointer]; ok {
			return sort.SearchInts(n.doc.newlines, at.start) + 1
		}
	}
	return 1
}

func (n node) problem(field, message, fix string) model.Problem {
	return model.Problem{File: model.WardFile, Line: n.line(), Field: field, Message: message, Fix: fix}
}

func (n node) report(field, message, fix string) {
	n.doc.problems = append(n.doc.problems, n.problem(field, message, fix))
}

// violates reports a breach of one keyword of the JSON schema, named as the contract's validator names it.
func (n node) violates(keyword, message, fix string) {
	n.report(schemaField(n.pointer, keyword), n.name+" "+message, fix)
}

func schemaField(pointer, keyword string) string {
	return fmt.Sprintf("schema /%s [%s]", strings.TrimPrefix(pointer, "/"), keyword)
}

// require returns the value at key. Without one, it tells the person to add the example.
func (n node) require(key, example string) node {
	child := n.at(key)
	if n.isTable() && !child.present() {
		n.report(schemaField(n.pointer, "required"), child.name+" is missing", "add "+example)
	}
	return child
}

// keys returns a table's keys in the order of the file.
func (n node) keys() []string {
	table, ok := n.value.(map[string]any)
	if !ok && n.present() {
		n.violates("type", "must be a table", "write it as ["+n.name+"], with its keys below")
	}
	starts := make(map[string]int, len(table))
	for key := range table {
		starts[key] = n.doc.places[n.at(key).pointer].start
	}
	return slices.SortedFunc(maps.Keys(table), func(a, b string) int { return starts[a] - starts[b] })
}

// only refuses a table's unknown keys.
func (n node) only(known ...string) {
	for _, key := range n.keys() {
		if child := n.at(key); !slices.Contains(known, key) {
			child.report(schemaField(n.pointer, "additionalProperties"), child.name+" is not allowed",
				"remove it; ["+n.name+"] takes "+strings.Join(known, ", "))
		}
	}
}

// text reads a string of at least so many characters.
func (n node) text(least int) string {
	text, ok := n.value.(string)
	switch {
	case !n.present():
	case !ok:
		n.violates("type", "must be a string", "put it in quotes")
	case text == "" && least > 0:
		n.violates("minLength", "is empty", "fill it in")
	case len([]rune(text)) < least:
		n.violates("minLength", "is too short", fmt.Sprintf("write at least %d characters", least))
	}
	return text
}

// flag reads a boolean that is true unless set.
func (n node) flag() bool {
	on, ok := n.value.(bool)
	if !ok && n.present() {
		n.violates("type", "must be true or false", "write one of the two, without quotes")
	}
	return on || !ok
}

// count reads a whole number from 1 up, as JavaScript would hold it.
func (n node) count() int64 {
	number, ok := n.value.(float64)
	if whole, isWhole := n.value.(int64); isWhole {
		number = float64(whole)
		ok = true
	}
	switch {
	case !n.present():
	case !ok || number != math.Trunc(number) || math.Abs(number) > 1<<53:
		n.violates("type", "must be a whole number", "write digits, without quotes")
	case number < 1:
		n.violates("minimum", "must be 1 or more", "raise it, or remove the line")
	default:
		return int64(number)
	}
	return 0
}

// items reads a list of at least so many values.
func (n node) items(least int) []node {
	values, ok := n.value.([]any)
	switch {
	case !n.present():
	case !ok:
		n.violates("type", "must be a list", `write it as ["…", "…"]`)
	case len(values) < least:
		n.violates("minItems", "is empty", "list at least one")
	}
	items := make([]node, len(values))
	for i, value := range values {
		items[i] = node{
			doc:     n.doc,
			pointer: n.pointer + "/" + strconv.Itoa(i),
			name:    fmt.Sprintf("entry %d of %s", i+1, n.name),
			value:   value,
		}
	}
	return items
}

// texts reads a list of strings.
func (n node) texts(leastItems, leastLength int) []string {
	var texts []string
	for _, item := range n.items(leastItems) {
		texts = append(texts, item.text(leastLength))
	}
	return texts
}
