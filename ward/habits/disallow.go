package habits

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"familiar/model"
)

// DisallowPattern undoes AllowPattern. Comments, and in a list of one entry a line every other byte, are kept.
func DisallowPattern(policyYAML []byte, pattern string) ([]byte, error) {
	before := loadPolicy(policyYAML)
	if len(before.Problems) > 0 {
		return nil, before.Problems[0]
	}
	if !slices.Contains(before.Allowed, pattern) {
		return policyYAML, nil
	}
	isGone := func(entry *yaml.Node) bool { return strings.TrimSpace(entry.Value) == pattern }
	f := parseFile(model.PolicyFile, policyYAML)
	list := f.fields(f.root, "")[allowedKey].value
	lines := bytes.SplitAfter(policyYAML, []byte("\n"))
	for _, entry := range f.list(list) {
		if isGone(entry) && entry.Line <= len(lines) {
			lines[entry.Line-1] = nil
		}
	}
	*list = yaml.Node{Kind: yaml.SequenceNode, Content: slices.DeleteFunc(f.list(list), isGone)}
	rewritten, _ := yaml.Marshal(f.document) // a failure is caught below

	rest := *before
	rest.Allowed = slices.DeleteFunc(slices.Clone(before.Allowed), func(p string) bool { return p == pattern })
	for _, edited := range [][]byte{bytes.Join(lines, nil), rewritten} {
		after := loadPolicy(edited)
		after.Allowed = append(after.Allowed, pattern)
		if edited != nil && onlyAdds(&rest, after, pattern) {
			return edited, nil
		}
	}
	return nil, model.Errorf("cannot take the pattern out of %s", model.PolicyFile).
		WithHint("remove it from %s with `familiar edit %s`", allowedKey, model.PolicyFile)
}
