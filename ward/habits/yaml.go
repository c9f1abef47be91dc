package habits

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"familiar/model"
	"familiar/model/words"
)

// maxExpansion bounds the bytes that one file may expand to through aliases.
const maxExpansion = 4 * model.MaxConfigBytes

// yamlFile is one YAML file and what is wrong with it. Its methods take nil for a missing value.
type yamlFile struct {
	path string
	// root, and the document around it, are nil when the file is empty or does not parse.
	root, document *yaml.Node
	// expansion is how many bytes have been read so far, with aliases written out.
	expansion       int
	problems, notes []model.Problem
	// slips are among the notes too.
	slips []model.Problem
}

// fields is a YAML map, with its keys in lower case and hyphens as underscores.
type fields map[string]field

type field struct{ key, value *yaml.Node }

// get returns the value of the first of these keys that has one.
func (m fields) get(keys ...string) *yaml.Node {
	for _, key := range keys {
		if value := m[key].value; value != nil {
			return value
		}
	}
	return nil
}

func parseFile(path string, content []byte) *yamlFile {
	f := &yamlFile{path: path}
	if len(content) > model.MaxConfigBytes {
		tooLarge := model.TooLargeError{What: "the file", Limit: model.MaxConfigBytes}
		f.problems = append(f.problems, model.Problem{File: path, Message: tooLarge.Error()})
		return f
	}
	text := model.Text(content)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return f
		} else if err != nil {
			f.root = nil
			f.problems = []model.Problem{syntaxProblem(path, text, err)}
			return f
		}
		root := resolve(document.Content[0])
		if root != nil && f.root != nil {
			f.fail(root, "", "a second YAML document starts here",
				"remove the --- line above it, or move it to a file of its own")
			return f
		}
		if root != nil {
			f.root = root
			f.document = &document
		}
	}
}

// resolve follows an alias, and turns null into nil.
func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n == nil || n.ShortTag() == "!!null" {
		return nil
	}
	return n
}

// After so many in one file, more of them help no one.
const (
	maxProblems = 10
	maxNotes    = 50
)

// fail records a fault that keeps the file from loading.
func (f *yamlFile) fail(at *yaml.Node, key, message, fix string) {
	if len(f.problems) < maxProblems {
		f.problems = append(f.problems, f.problem(at, key, message, fix))
	}
}

// note records a line that has no effect.
func (f *yamlFile) note(at *yaml.Node, key, message, fix string) {
	if len(f.notes) < maxNotes {
		f.notes = append(f.notes, f.problem(at, key, message, fix))
	}
}

func (f *yamlFile) problem(at *yaml.Node, key, message, fix string) model.Problem {
	return model.Problem{File: f.path, Line: at.Line, Field: key, Message: message, Fix: fix}
}

// children returns a node's content while the file is within maxExpansion.
func (f *yamlFile) children(n *yaml.Node) []*yaml.Node {
	if f.expansion > maxExpansion {
		return nil
	}
	const bytesPerNode = 6 // so that empty values count too
	for _, child := range n.Content {
		f.expansion += bytesPerNode + len(cmp.Or(child.Alias, child).Value)
	}
	if f.expansion > maxExpansion {
		f.fail(n, "", fmt.Sprintf("aliases expand the file past the limit of %d MiB", maxExpansion>>20),
			"write the entries out")
		return nil
	}
	return n.Content
}

// fields reads a map, with what it takes over through "<<". What names it in a problem.
func (f *yamlFile) fields(n *yaml.Node, what string) fields {
	return f.mergedFields(n, what, 0)
}

func (f *yamlFile) mergedFields(n *yaml.Node, what string, depth int) fields {
	const maxMergeDepth = 16
	if n == nil {
		return nil
	}
	if n.Kind != yaml.MappingNode || depth > maxMergeDepth {
		fix := "write it as `key: value` lines"
		if at := strings.IndexFunc(n.Value, model.IsOddCharacter); at >= 0 {
			fix += ", without " + model.NameCharacter([]rune(n.Value[at:])[0])
		}
		f.fail(n, what, cmp.Or(what, "the file")+" is not a set of keys", fix)
		return nil
	}
	m := fields{}
	var merged []*yaml.Node
	content := f.children(n)
	for i := 0; i+1 < len(content); i += 2 {
		key := content[i]
		value := resolve(content[i+1])
		name := strings.ReplaceAll(strings.ToLower(key.Value), "-", "_")
		if key.ShortTag() == "!!merge" {
			merged = append(merged, f.list(value)...)
		} else if first, twice := m[name]; twice {
			f.fail(key, name, fmt.Sprintf("%s is already set on line %d", name, first.key.Line),
				"join the two")
		} else {
			m[name] = field{key, value}
		}
	}
	for _, source := range merged {
		for name, inherited := range f.mergedFields(source, what, depth+1) {
			if _, own := m[name]; !own {
				m[name] = inherited
			}
		}
	}
	return m
}

// list returns the entries of a list. Any other value is a list of one.
func (f *yamlFile) list(n *yaml.Node) []*yaml.Node {
	if n == nil {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	var entries []*yaml.Node
	for _, entry := range f.children(n) {
		if entry = resolve(entry); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// text returns a value that has to be one piece of text. An unquoted colon
// makes YAML read "a: b" as a map of one key, which is taken as it was written.
func (f *yamlFile) text(n *yaml.Node, key string) string {
	switch {
	case n == nil:
		return ""
	case n.Kind == yaml.ScalarNode:
		return strings.TrimSpace(n.Value)
	case isScalarPair(n):
		return strings.TrimSpace(n.Content[0].Value + ": " + n.Content[1].Value)
	}
	f.fail(n, key, key+" takes text here, not a list or a set of keys", "write it on one line, in quotes")
	return ""
}

func isScalarPair(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && len(n.Content) == 2 &&
		n.Content[0].Kind == yaml.ScalarNode && n.Content[1].Kind == yaml.ScalarNode
}

// prose returns a value that only the agent reads, whatever its shape, on one line.
func (f *yamlFile) prose(n *yaml.Node) string {
	if n = resolve(n); n == nil {
		return ""
	}
	if n.Kind == yaml.ScalarNode {
		return words.OneLine(n.Value)
	}
	var text strings.Builder
	for i, child := range f.children(n) {
		if i > 0 && n.Kind == yaml.MappingNode && i%2 == 1 {
			text.WriteString(": ")
		} else if i > 0 {
			text.WriteString("; ")
		}
		// An alias inside a collection can lead back to that collection.
		if child.Kind == yaml.AliasNode {
			text.WriteString("*" + child.Value)
		} else {
			text.WriteString(f.prose(child))
		}
	}
	return text.String()
}

func (f *yamlFile) proseList(n *yaml.Node) []string {
	var lines []string
	for _, entry := range f.list(n) {
		if line := f.prose(entry); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
