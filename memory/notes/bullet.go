package notes

import (
	"errors"
	"strings"

	"github.com/yuin/goldmark/ast"

	"familiar/memory/blocks"
	"familiar/model/mdscan"
)

// ErrEmpty means that there is no text to write.
var ErrEmpty = errors.New("the text is empty")

// withOwnComments gives back to inert text the comments that its note had before.
func withOwnComments(text, before string) string {
	for _, rest := range strings.Split(before, "<!--")[1:] {
		if comment, _, closed := strings.Cut(rest, "-->"); closed {
			text = strings.Replace(text, `<\!--`+comment+"-->", "<!--"+comment+"-->", 1)
		}
	}
	return text
}

// noteText returns text fit to be one list item: it adds no heading, rule or HTML, and leaves no fence open.
func (d Document) noteText(text string) (string, error) {
	if text = inert(text); d.separated && text != "" {
		return entryText(text), nil
	}
	if marker := mdscan.ListMarker(text); marker != "" && !mdscan.IsDigit(text[0]) {
		text = mdscan.ItemText(text)
	}
	if text == "" {
		return "", ErrEmpty
	}
	lines := strings.Split(text, "\n")
	var fence mdscan.Fence
	for i, line := range lines {
		lines[i] = mdscan.TrimEnd(line)
		fence.Read(line)
	}
	if fence.Open() {
		lines = append(lines, fence.Closer())
	}
	if !isPlainItem(bullet("- ", strings.Join(lines, "\n"))) || !isPlainItem(bullet("* ", strings.Join(lines, "\n"))) {
		for i, line := range lines {
			lines[i] = escapeLine(line)
		}
	}
	return strings.Join(lines, "\n"), nil
}

// bullet writes text as a list item that opens with marker.
func bullet(marker, text string) string {
	lines := strings.Split(text, "\n")
	indent := strings.Repeat(" ", len(marker)+3*strings.Count(marker, "\t"))
	for i, line := range lines[1:] {
		if line != "" {
			lines[i+1] = indent + line
		}
	}
	return marker + strings.Join(lines, "\n")
}

func isPlainItem(item string) bool {
	plain := true
	_ = ast.Walk(blocks.ParseTree(item), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		kind := node.Kind()
		plain = plain && kind != ast.KindHeading && kind != ast.KindHTMLBlock && kind != ast.KindThematicBreak
		return ast.WalkContinue, nil
	})
	return plain
}

// escapeLine puts a backslash before whatever would make the line a heading, a rule or HTML.
func escapeLine(line string) string {
	for rest := line; ; {
		rest = strings.TrimLeft(rest, " \t>")
		if rest == "" {
			return line
		}
		if rest[0] == '#' || rest[0] == '<' || strings.TrimLeft(rest, "-=*_ \t") == "" {
			return line[:len(line)-len(rest)] + `\` + rest
		}
		marker := mdscan.ListMarker(rest)
		if marker == "" {
			return line
		}
		rest = rest[len(marker):]
	}
}
