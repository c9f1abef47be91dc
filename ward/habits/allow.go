package habits

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"familiar/model"
)

const (
	allowedComment = "# What you allowed from now on. These lift an ask, never a deny."
	byteOrderMark  = "\uFEFF"
)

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
	for _, add := range []func(*file, string, string) string{insertAllowed, rewriteAllowed} {
		text := model.Text(policyYAML)
		edited := add(parseFile(model.PolicyFile, policyYAML), strings.ReplaceAll(text, "\r\n", "\n"), pattern)
		if strings.Contains(text, "\r\n") {
			edited = strings.ReplaceAll(edited, "\n", "\r\n")
		}
		if bytes.HasPrefix(policyYAML, []byte(byteOrderMark)) {
			edited = byteOrderMark + edited
		}
		if onlyAdds(before, loadPolicy([]byte(edited)), pattern) {
			return []byte(edited), nil
		}
	}
	return nil, fmt.Errorf("cannot add the pattern to %s\nadd it under %s with `familiar edit %[1]s`", model.PolicyFile, allowedKey)
}

func loadPolicy(content []byte) *Config {
	return Load(map[string][]byte{model.PolicyFile: content})
}

func onlyAdds(before, after *Config, pattern string) bool {
	sameRule := func(a, b model.Rule) bool { return a.Effect == b.Effect && a.Pattern == b.Pattern }
	return len(after.Problems) == 0 && slices.EqualFunc(before.Rules, after.Rules, sameRule) &&
		slices.Equal(slices.Concat(before.Allowed, []string{pattern}), after.Allowed)
}

// insertAllowed adds lines and touches no other. It is right for a missing key and for a list of one entry a line.
func insertAllowed(f *file, text, pattern string) string {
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
func rewriteAllowed(f *file, _, pattern string) string {
	if f.root == nil {
		return insertAllowed(f, "", pattern)
	}
	allowed, set := f.fields(f.root, "")[allowedKey]
	list := &yaml.Node{Kind: yaml.SequenceNode, Content: append(f.list(allowed.value), &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: pattern})}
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
