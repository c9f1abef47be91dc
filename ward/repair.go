package ward

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/model/mdscan"
)

// Repair brings a ward of the v0.1 era up to the contract by adding to it: the blocks
// that its tiers name, their gates, and core files that it does not list. Comments and
// layout stay. What needs a choice is left for the person, and Load still reports it.
func Repair(content []byte) []byte {
	doc, problem := parseDocument(content)
	if problem != nil || isCovenDialect(doc.root()) {
		return content
	}
	// What comes before the parsed text is the byte-order mark, if there is one.
	mark, isUTF8 := bytes.CutSuffix(content, []byte(doc.text))
	if !isUTF8 {
		return content
	}
	root := doc.root()
	r := repairer{doc: doc, newline: "\n"}
	if strings.Contains(doc.text, "\r\n") {
		r.newline = "\r\n"
	}
	var blocks []string
	tiers := root.at("approval_tiers")
	for _, tier := range tiers.keys() {
		blocks = append(blocks, tiers.at(tier).at("blocks").texts(0, 0)...)
		if gate, _ := tierRules(model.Tier(tier)); gate != "" && !tiers.at(tier).at("gate").present() {
			r.addKey(tiers.at(tier), "gate", Quote(gate))
		}
	}
	r.extend(root.at("editable"), "harness_blocks", blocks)
	r.extend(root.at("protected"), "files", coreFiles())

	slices.SortStableFunc(r.insertions, func(a, b insertion) int { return a.at - b.at })
	repaired := slices.Clone(mark)
	done := 0
	for _, in := range r.insertions {
		repaired = append(repaired, doc.text[done:in.at]...)
		repaired = append(repaired, in.text...)
		done = in.at
	}
	repaired = append(repaired, doc.text[done:]...)
	if _, problem := parseDocument(repaired); problem != nil {
		return content
	}
	return repaired
}

type insertion struct {
	at   int
	text string
}

// repairer gathers insertions at offsets of the original text, so that none moves another.
type repairer struct {
	doc        *document
	newline    string
	insertions []insertion
}

func (r *repairer) insert(at int, text string) {
	r.insertions = append(r.insertions, insertion{at, strings.ReplaceAll(text, "\n", r.newline)})
}

func (r *repairer) lineEnd(at int) int {
	if end := strings.IndexAny(r.doc.text[at:], "\r\n"); end >= 0 {
		return at + end
	}
	return len(r.doc.text)
}

// addKey adds a key after the last one of a table that has a [header] of its own.
func (r *repairer) addKey(table node, key, value string) {
	header, ok := r.doc.places[table.pointer]
	line := r.doc.text[mdscan.LineStart(r.doc.text, header.start):]
	if !ok || !strings.HasPrefix(strings.TrimSpace(line), "[") {
		return
	}
	end := header.end
	for _, existing := range table.keys() {
		if !table.at(existing).isTable() {
			end = max(end, r.doc.places[table.at(existing).pointer].end)
		}
	}
	r.insert(r.lineEnd(end), "\n"+key+" = "+value)
}

// extend adds the entries that a list lacks, in the list's own layout.
func (r *repairer) extend(table node, key string, wanted []string) {
	list := table.at(key)
	has := setOf(list.texts(0, 0))
	var missing []string
	for _, entry := range wanted {
		if !has[entry] && trimSpace(entry) != "" {
			has[entry] = true
			missing = append(missing, entry)
		}
	}
	if len(missing) == 0 {
		return
	}
	_, isList := list.value.([]any)
	switch items := list.items(0); {
	case !list.present():
		r.addKey(table, key, tomlList(missing))
	case isList && len(items) == 0:
		r.insert(r.doc.places[list.pointer].end-1, strings.Trim(tomlList(missing), "[]"))
	case isList:
		r.appendTo(r.doc.places[list.pointer], r.doc.places[items[len(items)-1].pointer], missing)
	}
}

// appendTo adds entries after the last of a list: on its line, or on new ones if it stands alone.
func (r *repairer) appendTo(list, last place, entries []string) {
	indent := r.doc.text[mdscan.LineStart(r.doc.text, last.start):last.start]
	end := r.lineEnd(last.end)
	if strings.TrimSpace(indent) != "" || end >= list.end {
		r.insert(last.end, ", "+strings.Trim(tomlList(entries), "[]"))
		return
	}
	if !strings.HasPrefix(strings.TrimSpace(r.doc.text[last.end:]), ",") {
		r.insert(last.end, ",")
	}
	for _, entry := range entries {
		r.insert(end, "\n"+indent+Quote(entry)+",")
	}
}

func tomlList(entries []string) string {
	quoted := make([]string, len(entries))
	for i, entry := range entries {
		quoted[i] = Quote(entry)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// Quote returns text as a double-quoted string that TOML, YAML, JSON and an invariant all read alike.
func Quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF:
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
