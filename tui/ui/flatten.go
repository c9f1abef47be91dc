package ui

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"familiar/model/words"
)

// Flattened runs the lines of Markdown together, without the marks that would only be noise on one row.
func Flattened(text string) string {
	var flat strings.Builder
	lines := strings.Split(text, "\n")
	inTable := false
	for i, line := range lines {
		line = strings.TrimPrefix(strings.TrimSpace(line), "> ")
		isItem := strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")
		if isItem {
			line = line[len("- "):]
		}
		inTable = strings.Contains(line, "|") && (inTable || i+1 < len(lines) && isTableRule(lines[i+1]) ||
			strings.HasPrefix(line, "|") && strings.HasSuffix(line, "|"))
		if strings.Trim(line, "|-: ") == "" {
			continue
		}
		if inTable {
			line = tableRow(line)
		}
		if (isItem || inTable) && flat.Len() > 0 && !strings.HasSuffix(flat.String(), ": ") {
			flat.WriteString("· ")
		}
		flat.WriteString(withoutTargets(Unbolded(line)) + " ")
	}
	return cmp.Or(words.OneLine(flat.String()), words.OneLine(text))
}

var link = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\[\]]+)\]\([^()\s]*\.md\)`) })

// withoutTargets leaves only the words of a link to another Markdown file.
func withoutTargets(line string) string {
	if !strings.Contains(line, ".md)") {
		return line
	}
	return link().ReplaceAllString(line, "$1")
}

func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-:> \t\r") == ""
}

// tableRow writes a row as "first: second, third", since its first cell mostly names the rest.
func tableRow(line string) string {
	const escapedPipe = "\x00"
	var cells []string
	for cell := range strings.SplitSeq(strings.ReplaceAll(line, `\|`, escapedPipe), "|") {
		if cell = strings.TrimSpace(Unbolded(cell)); cell != "" {
			cells = append(cells, strings.ReplaceAll(cell, escapedPipe, "|"))
		}
	}
	if len(cells) < 2 {
		return strings.Join(cells, "")
	}
	return strings.TrimSuffix(cells[0], ":") + ": " + strings.Join(cells[1:], ", ")
}

// Unbolded drops Markdown's marks for bold text.
func Unbolded(text string) string { return strings.ReplaceAll(text, "**", "") }
