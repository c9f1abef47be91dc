package habits

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"familiar/model"
	"familiar/model/wordlist"
	"familiar/model/words"
)

const constraintsKey = "hard_constraints"

// character is the part of the constitution that only the agent reads.
type character struct {
	purpose, aspiration string
	values, standards   []string
}

// readConstitution returns a rule for each hard constraint, or the default one if the key is absent.
func (c *Config) readConstitution(f *yamlFile) []model.Rule {
	top := f.respell(f.fields(f.root, ""), constraintsKey)
	c.character = character{
		aspiration: f.prose(top.get("aspiration")),
		values:     f.proseList(top.get("core_values")),
		standards:  f.proseList(top.get("operational_standards")),
	}
	if agent := top.get("agent"); agent != nil && agent.Kind == yaml.MappingNode {
		c.character.purpose = f.prose(f.fields(agent, "agent").get("purpose"))
	}
	rule := model.Rule{Layer: model.LayerConstitution, Effect: model.Deny, Check: model.CheckPattern}
	if _, set := top[constraintsKey]; !set {
		rule.Pattern = "rm -rf /"
		return []model.Rule{rule}
	}
	var rules []model.Rule
	for _, entry := range f.list(top.get(constraintsKey)) {
		for _, constraint := range splitMap(f, entry) {
			rule.File = f.path
			rule.Line = constraint.Line
			rule.Check, rule.Pattern = readConstraint(f, constraint)
			if rule.Pattern != "" {
				rules = append(rules, f.withPlainPatterns(rule, constraint, constraintsKey)...)
			}
		}
	}
	return rules
}

// splitMap returns a map of several keys as maps of one, and any other value as it is.
func splitMap(f *yamlFile, n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.MappingNode {
		return []*yaml.Node{n}
	}
	var pairs []*yaml.Node
	for pair := range slices.Chunk(f.children(n), 2) {
		pairs = append(pairs, &yaml.Node{Kind: yaml.MappingNode, Content: pair, Line: pair[0].Line})
	}
	return pairs
}

// readConstraint says whether a constraint is a command to match or a sentence for the agent.
func readConstraint(f *yamlFile, n *yaml.Node) (model.RuleCheck, string) {
	// A map's key is a label, unless it is the start of a command that holds a colon.
	if n.Kind == yaml.MappingNode &&
		(!strings.Contains(n.Content[0].Value, " ") || n.Content[1].Kind != yaml.ScalarNode) {
		return model.CheckProse, strings.TrimSuffix(f.prose(n), ": ")
	}
	text := f.text(n, constraintsKey)
	if isSentence(text) {
		return model.CheckProse, words.OneLine(text)
	}
	return model.CheckPattern, text
}

// Words that start a sentence or join its parts, and that are rare in a command.
const (
	sentenceOpeners = `never always do don't don’t dont no not avoid must should only please
		i you we the a an all any every`
	joiningWords = "the without before unless never always your my"
)

// isSentence tells prose from a command fragment. In doubt it says fragment:
// a sentence taken for one matches nothing and still reaches the agent.
func isSentence(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	if first > unicode.MaxASCII && unicode.IsLetter(first) {
		return true
	}
	parts := strings.Fields(text)
	if len(parts) < 2 {
		return false
	}
	if wordlist.AmongFold(strings.TrimRight(parts[0], ",:"), sentenceOpeners) {
		return true
	}
	isFlag := func(word string) bool { return len(word) > 1 && word[0] == '-' }
	if strings.ContainsAny(text, "|*=$<>") || slices.ContainsFunc(parts, isFlag) {
		return false
	}
	joined := slices.ContainsFunc(parts[1:], func(w string) bool { return wordlist.Among(w, joiningWords) })
	capitalised := unicode.IsUpper(first) && len(parts[0]) > 1 &&
		strings.Trim(parts[0][1:], "abcdefghijklmnopqrstuvwxyz',") == ""
	// The shorter the text, the more it has to look like a sentence.
	if len(parts) == 3 {
		return capitalised && (joined || strings.HasSuffix(text, "."))
	}
	return len(parts) > 3 && (joined || capitalised)
}
