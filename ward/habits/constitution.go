package habits

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"familiar/model"
)

const constraintsKey = "hard_constraints"

// character is the part of the constitution that only the agent reads.
type character struct {
	purpose, aspiration string
	values, standards   []string
}

func (c *Config) readConstitution(f *file) []model.Rule {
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
			if rule.Check, rule.Pattern = readConstraint(f, constraint); rule.Pattern != "" {
				rules = append(rules, f.withPlainPatterns(rule, constraint, constraintsKey)...)
			}
		}
	}
	return rules
}

// splitMap returns a map of several keys as maps of one, and any other value as it is.
func splitMap(f *file, n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.MappingNode {
		return []*yaml.Node{n}
	}
	var pairs []*yaml.Node
	for pair := range slices.Chunk(f.children(n), 2) {
		pairs = append(pairs, &yaml.Node{Kind: yaml.MappingNode, Content: pair, Line: pair[0].Line})
	}
	return pairs
}

func readConstraint(f *file, n *yaml.Node) (model.RuleCheck, string) {
	// A map's key is a label, unless it is the start of a command that holds a colon.
	if n.Kind == yaml.MappingNode && (!strings.Contains(n.Content[0].Value, " ") || n.Content[1].Kind != yaml.ScalarNode) {
		return model.CheckProse, strings.TrimSuffix(f.prose(n), ": ")
	}
	text := f.text(n, constraintsKey)
	if isSentence(text) {
		return model.CheckProse, oneLine(text)
	}
	return model.CheckPattern, text
}

// isSentence tells prose from a command fragment. In doubt it says fragment:
// a sentence taken for one matches nothing and still reaches the agent.
func isSentence(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	if first > unicode.MaxASCII && unicode.IsLetter(first) {
		return true
	}
	words := strings.Fields(text)
	if len(words) < 2 {
		return false
	}
	const openers = "never always do don't don’t dont no not avoid must should only please i you we the a an all any every"
	if among(strings.ToLower(strings.TrimRight(words[0], ",:")), openers) {
		return true
	}
	if strings.ContainsAny(text, "|*=$<>") || slices.ContainsFunc(words, func(w string) bool { return len(w) > 1 && w[0] == '-' }) {
		return false
	}
	joined := slices.ContainsFunc(words[1:], func(w string) bool { return among(w, "the without before unless never always your my") })
	capitalised := unicode.IsUpper(first) && len(words[0]) > 1 && strings.Trim(words[0][1:], "abcdefghijklmnopqrstuvwxyz',") == ""
	return len(words) >= 4 && (joined || capitalised) || len(words) == 3 && capitalised && (joined || strings.HasSuffix(text, "."))
}
