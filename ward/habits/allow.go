package habits

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"familiar/model"
	"familiar/model/mdscan"
)

const allowedComment = "# What you allowed from now on. These lift an ask, never a deny."

// AllowPattern returns enforcer.yaml (nil if missing) with pattern among those
// allowed without asking. Comments, and in the usual layouts every other byte, are kept.
func AllowPattern(policyYAML []byte, pattern string) ([]byte, error) {
	if pattern = strings.TrimSpace(pattern); pattern == "" || !utf8.ValidString(pattern) {
		return nil, model.Errorf("this call has no pattern that could be allowed from now on").
			WithHint("approve it once")
	}
	before := loadPolicy(policyYAML)
	if len(before.Problems) > 0 {
		return nil, before.Problems[0]
	}
	if slices.Contains(before.Allowed, pattern) {
		return policyYAML, nil
	}
	// The gentler way comes first. Each result is loaded again, to see that nothing else changed.
	for _, add := range []func(*yamlFile, string, string) string{insertAllowed, rewriteAllowed} {
		text := model.Text(policyYAML)
		edited := add(parseFile(model.PolicyFile, policyYAML), strings.ReplaceAll(text, "\r\n", "\n"), pattern)
		if strings.Contains(text, "\r\n") {
			edited = strings.ReplaceAll(edited, "\n", "\r\n")
		}
		if bytes.HasPrefix(policyYAML, []byte(mdscan.ByteOrderMark)) {
			edited = mdscan.ByteOrderMark + edited
		}
		if onlyAdds(before, loadPolicy([]byte(edited)), pattern) {
			return []byte(edited), nil
		}
	}
	return nil, model.Errorf("cannot add the pattern to %s", model.PolicyFile).
		WithHint("add it under %s with `familiar edit %s`", allowedKey, model.PolicyFile)
}

func loadPolicy(content []byte) *Config {
	return Load(map[string][]byte{model.PolicyFile: content})
}

func onlyAdds(before, after *Config, pattern string) bool {
	sameRule := func(a, b model.Rule) bool { return a.Effect == b.Effect && a.Pattern == b.Pattern }
	return len(after.Problems) == 0 && slices.EqualFunc(before.Rules, after.Rules, sameRule) &&
		slices.Equal(slices.Concat(before.Allowed, []string{pattern}), after.Allowed)
}

// insertAllowed adds lines and touches no other.
// It is right for a missing key and for a list of one entry a line.
func insertAllowed(f *yamlFile, text, pattern string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	entry := "- " + strconv.Quote(pattern) + "\n"
	allowed, set := f.fields(f.root, "")[allowedKey]
	if !set {
		if text != "" {
			text += "\n"
		}
		return text + allowedComment + "\n" + allowedKey + ":\n  " + entry
	}
	last := allowed.key.Line
	indent := 2
	if entries := f.list(allowed.value); len(entries) > 0 {
		last = entries[len(entries)-1].Line
		indent = allowed.value.Column - 1
	}
	lines := strings.SplitAfter(text, "\n")
	return strings.Join(slices.Insert(lines, min(last, len(lines)), strings.Repeat(" ", indent)+entry), "")
}

// rewriteAllowed writes the whole file again, which keeps its comments but not its spacing.
func rewriteAllowed(f *yamlFile, _, pattern string) string {
	if f.root == nil {
		return insertAllowed(f, "", pattern)
	}
	allowed, set := f.fields(f.root, "")[allowedKey]
	entry := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: pattern}
	list := &yaml.Node{Kind: yaml.SequenceNode, Content: append(f.list(allowed.value), entry)}
	if at := slices.Index(f.root.Content, allowed.key); set && at >= 0 {
		if old := f.root.Content[at+1]; old.Kind == yaml.SequenceNode && old.LineComment != "" {
			allowed.key.LineComment = old.LineComment
		}
		f.root.Content[at+1] = list
	} else {
		f.root.Content = append(f.root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: allowedKey}, list)
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if encoder.Encode(f.document) != nil {
		return ""
	}
	return out.String()
}
