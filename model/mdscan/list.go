package mdscan

import "strings"

// ListMarker returns a line's indent and bullet or number with the space after it.
func ListMarker(line string) string {
	rest := strings.TrimLeft(line, " \t")
	switch digits := strings.TrimLeft(rest, "0123456789"); {
	case digits == "":
		return ""
	case digits == rest && strings.IndexByte("-*+", rest[0]) >= 0:
		rest = rest[1:]
	case digits != rest && (digits[0] == '.' || digits[0] == ')'):
		rest = digits[1:]
	default:
		return ""
	}
	text := strings.TrimLeft(rest, " \t")
	if text == rest && !IsBlank(rest) {
		return ""
	}
	return line[:len(line)-len(text)]
}

// ItemText returns a list item without its marker, and its further lines without the marker's indent.
func ItemText(item string) string {
	marker := ListMarker(item)
	if !strings.Contains(item, "\n") {
		return item[len(marker):]
	}
	lines := strings.Split(item[len(marker):], "\n")
	for i, line := range lines[1:] {
		if rest, ok := strings.CutPrefix(line, "\t"); ok {
			lines[i+1] = rest
		} else {
			lines[i+1] = line[min(len(marker), len(line)-len(strings.TrimLeft(line, " "))):]
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
