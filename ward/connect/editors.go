package connect

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"familiar/model/mdscan"
	"familiar/ward/harness"
)

// ourName is the key under which a harness lists our MCP server or plugin.
const ourName = "familiar"

// An editor puts our part into a file's text, and takes it out again. Both are idempotent.
// When nothing of the person's is left, remove also says so.
type editor interface {
	add(text string) (string, error)
	remove(text string) (rest string, blank bool, err error)
}

var hookMention = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[/\s'"]familiar-hook[\s'"\\]`)
})

// jsonPart is our part of a JSON file. Its objects merge into the file's and its
// arrays add to them, but what lies under ourName is ours alone.
type jsonPart harness.JSONPart

func (p jsonPart) add(text string) (string, error) {
	doc, _, err := p.editUntilDone(text, func(d document, wanted *hujson.Value) (string, error) {
		return d.mergeOne(&d.root, wanted, "the file", false)
	})
	return doc.text, err
}

func (p jsonPart) remove(text string) (string, bool, error) {
	doc, wanted, err := p.editUntilDone(text, func(d document, wanted *hujson.Value) (string, error) {
		return d.removeOne(&d.root, wanted), nil
	})
	if err != nil {
		return "", false, err
	}
	// A plain value that we add, such as a format version, is no reason to keep the file.
	theirs := slices.ContainsFunc(items(&doc.root), func(it item) bool {
		_, plain := it.value.Value.(hujson.Literal)
		return !plain || member(items(wanted), it.name) < 0
	})
	return doc.text, !theirs && doc.root.IsStandard(), nil
}

// A jsonEdit returns the text with one more edit made, or "" if none is left to make.
type jsonEdit func(d document, wanted *hujson.Value) (string, error)

// editUntilDone makes one edit after another, reading the text afresh for each.
func (p jsonPart) editUntilDone(text string, edit jsonEdit) (document, *hujson.Value, error) {
	if strings.TrimSpace(strings.TrimPrefix(text, mdscan.ByteOrderMark)) == "" {
		text = "{}\n"
	}
	for {
		doc, err := parseDocument(text, p.JSON5)
		if err != nil {
			return document{}, nil, err
		}
		wanted, err := hujson.Parse([]byte(p.For(doc)))
		if err != nil {
			return document{}, nil, err
		}
		text, err = edit(doc, &wanted)
		if text == "" {
			return doc, &wanted, err
		}
	}
}

// mergeOne makes the first edit that brings have nearer to wanted. Name is for
// messages, and ours means that have lies under ourName, so it may be replaced.
func (d document) mergeOne(have, wanted *hujson.Value, name string, ours bool) (string, error) {
	kind := wanted.Value.Kind()
	switch {
	case kind == '{' && have.Value.Kind() == kind:
		all := items(have)
		for _, it := range items(wanted) {
			i := member(all, it.name)
			if i < 0 {
				return d.insert(have, it), nil
			}
			edited, err := d.mergeOne(all[i].value, it.value, harness.Quote(it.name), ours || it.name == ourName)
			if edited != "" || err != nil {
				return edited, err
			}
		}
	case ours || have.Value.Kind() == 'n':
		if canonical(have) != canonical(wanted) {
			return d.replace(have, wanted), nil
		}
	case kind == '[' && have.Value.Kind() == kind:
		return d.mergeList(have, wanted), nil
	case kind == '{':
		return "", fmt.Errorf("line %d: %s should be an object, in { }", d.lineOf(have), name)
	case kind == '[':
		return "", fmt.Errorf("line %d: %s should be a list, in [ ]", d.lineOf(have), name)
	}
	return "", nil
}

// mergeList makes the first edit that leaves a list with each wanted element once, and no older one of ours.
func (d document) mergeList(list, wanted *hujson.Value) string {
	var current []int
	var missing []item
	for _, element := range items(wanted) {
		if i := slices.IndexFunc(items(list), element.equals); i >= 0 {
			current = append(current, i)
		} else {
			missing = append(missing, element)
		}
	}
	if edited := d.dropOurs(list, wanted, current); edited != "" || missing == nil {
		return edited
	}
	return d.insert(list, missing[0])
}

func (it item) equals(other item) bool { return canonical(it.value) == canonical(other.value) }

// dropOurs deletes one element of ours from a list, sparing those at some indexes.
// From a group that also has hooks of the person's, it deletes only ours.
func (d document) dropOurs(list, wanted *hujson.Value, spare []int) string {
	isOurs := func(it item) bool {
		return hookMention().MatchString(compact(it.value)) || slices.ContainsFunc(items(wanted), it.equals)
	}
	for i, it := range items(list) {
		if slices.Contains(spare, i) || !isOurs(it) {
			continue
		}
		if group := items(it.value); member(group, "hooks") >= 0 {
			handlers := group[member(group, "hooks")].value
			if all := items(handlers); len(all) > 1 && slices.ContainsFunc(all, isOurs) {
				return d.delete(handlers, slices.IndexFunc(all, isOurs))
			}
		}
		return d.delete(list, i)
	}
	return ""
}

// removeOne makes the first edit that takes something of wanted out of have.
func (d document) removeOne(have, wanted *hujson.Value) string {
	if have.Value.Kind() != wanted.Value.Kind() {
		return ""
	}
	if wanted.Value.Kind() == '[' {
		return d.dropOurs(have, wanted, nil)
	}
	all := items(have)
	for _, it := range items(wanted) {
		i := member(all, it.name)
		if i < 0 {
			continue
		}
		if it.name == ourName {
			return d.delete(have, i)
		}
		if edited := d.removeOne(all[i].value, it.value); edited != "" {
			// What that leaves empty goes too.
			left := edited[all[i].value.StartOffset:]
			if strings.HasPrefix(left, "{}") || strings.HasPrefix(left, "[]") {
				return d.delete(have, i)
			}
			return edited
		}
	}
	return ""
}

const (
	blockStart = "# familiar: begin (`familiar disconnect` removes these lines)"
	blockEnd   = "# familiar: end"
)

// tomlTable is a table of ours between two marks.
type tomlTable harness.TOMLTable

func (b tomlTable) add(text string) (string, error) {
	if err := checkTOML(text); err != nil {
		return "", err
	}
	block := strings.ReplaceAll(blockStart+"\n["+b.Name+"]\n"+b.Keys+blockEnd+"\n", "\n", lineEnd(text))
	rest, _, _ := b.remove(text)
	if strings.Contains(text, strings.TrimSuffix(block, blockEnd+lineEnd(text))) {
		return text, nil
	}
	if rest != "" {
		rest = strings.TrimSuffix(rest, lineEnd(text)) + lineEnd(text) + lineEnd(text)
	}
	if checkTOML(rest+block) != nil {
		return "", fmt.Errorf("it defines %s already, or in a form that cannot be added to; take that out", b.Name)
	}
	return rest + block, nil
}

// remove keeps any table that the harness has since written between the marks.
func (b tomlTable) remove(text string) (string, bool, error) {
	var rest []byte
	marked := false
	ours := false
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(strings.TrimPrefix(line, mdscan.ByteOrderMark)); {
		case trimmed == blockStart:
			if gap := lineEnd(text); strings.HasSuffix(string(rest), gap+gap) {
				rest = rest[:len(rest)-len(gap)]
			}
			marked = true
			continue
		case trimmed == blockEnd:
			marked = false
			ours = false
			continue
		case strings.HasPrefix(trimmed, "["):
			ours = marked && (trimmed == "["+b.Name+"]" || strings.HasPrefix(trimmed, "["+b.Name+"."))
		}
		if !ours {
			rest = append(rest, line...)
		}
	}
	return string(rest), strings.TrimSpace(string(rest)) == "", nil
}

func checkTOML(text string) error {
	var tables map[string]any
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, mdscan.ByteOrderMark)), &tables)
	if fault, located := errors.AsType[*toml.DecodeError](err); located {
		line, _ := fault.Position()
		return fmt.Errorf("it is not valid TOML: line %d: %s", line, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	return err
}

// wholeFile is a file that is ours alone.
type wholeFile string

func (w wholeFile) add(string) (string, error)        { return string(w), nil }
func (wholeFile) remove(string) (string, bool, error) { return "", true, nil }
