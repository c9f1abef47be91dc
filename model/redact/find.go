package redact

import (
	"strings"

	"familiar/model/mdscan"
)

// Find returns where the text holds a secret by its shape or its label, in order and without overlap.
// The label may stand before the value, above it, or at the head of its column.
func Find(text string) []Span {
	page := layout{spans: findCredentials(text)}
	offset := 0
	for line := range strings.Lines(text) {
		page.read(line, offset)
		offset += len(line)
	}
	return merged(page.spans)
}

// MaskLabelled is Mask for text that comes under a heading.
func MaskLabelled(heading, text string) string {
	if closingLabel(heading).kind != labelNone {
		_, text, _ = strings.Cut(Mask("# "+strings.ReplaceAll(heading, "\n", " ")+"\n"+text), "\n")
	}
	return Mask(text)
}

// layout follows the headings, lists and tables of Markdown, for the labels that they carry to later lines.
type layout struct {
	spans    []Span
	previous string
	// introduction is the last line that was not blank, a fence or a lone key.
	introduction string
	fence        mdscan.Fence
	// armoured means inside a "-----BEGIN" block, whose lines are no keys by themselves.
	armoured bool
	// heading holds until the next one. lead is from a line that ends in a colon, and holds for what that introduces.
	heading, lead label
	leadIndent    int
	leadUsed      bool
	columns       []label
}

func (l *layout) read(line string, offset int) {
	content := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	defer func() { l.previous = content }()
	l.spans = appendNearby(l.spans, line, offset)
	l.spans = appendHooks(l.spans, line, offset)
	l.spans = appendGlued(l.spans, line, offset)
	l.readPasted(line, content, offset)
	wasFenced := l.fence.Open()
	l.fence.Read(content)
	switch {
	case l.fence.Open() != wasFenced:
	case content == "":
		l.columns = nil
		if l.leadUsed {
			l.lead = label{}
		}
	case strings.Contains(content, "|") && strings.Trim(content, "|-: ") == "":
		l.columns = nil
		for name := range strings.SplitSeq(strings.TrimPrefix(l.previous, "|"), "|") {
			l.columns = append(l.columns, closingLabel(name))
		}
	case l.columns != nil && strings.Contains(content, "|"):
		l.readRow(line, offset)
	case !wasFenced && isHeading(content):
		l.heading = closingLabel(content)
		l.lead = label{}
	default:
		l.readBelow(line, content, offset)
	}
}

// readPasted looks for a key that is alone on its line, unless what stands above says that it is something else.
func (l *layout) readPasted(line, content string, offset int) {
	if strings.HasPrefix(content, "-----") {
		l.armoured = strings.HasPrefix(content, "-----BEGIN ")
	}
	span := pastedKey(line)
	if span.End == 0 {
		if content != "" && mdscan.FenceOf(content) == "" {
			l.introduction = content
		}
		return
	}
	if !l.armoured && !introducesSomethingElse(l.introduction) {
		l.spans = append(l.spans, Span{offset + span.Start, offset + span.End})
	}
}

func introducesSomethingElse(line string) bool {
	const ending = 48
	if line == "" || !mdscan.EndsInColon(line) && !isHeading(line) {
		return false
	}
	return namesSomethingElse(line) || strings.Contains(strings.ToLower(line[max(len(line)-ending, 0):]), "public key")
}

// isHeading is also true of a line that is all bold.
func isHeading(content string) bool {
	if content[0] == '#' {
		return mdscan.HeadingLevel(content) > 0
	}
	return strings.HasPrefix(content, "**") && strings.Count(content, "**") == 2 &&
		strings.HasSuffix(strings.TrimSuffix(content, ":"), "**")
}

func (l *layout) readRow(line string, offset int) {
	row := strings.TrimPrefix(strings.TrimLeft(line, " \t"), "|")
	offset += len(line) - len(row)
	for _, column := range l.columns {
		cell, rest, more := strings.Cut(row, "|")
		l.readValue(cell, offset, column)
		if !more {
			return
		}
		offset += len(cell) + 1
		row = rest
	}
}

func (l *layout) readBelow(line, content string, offset int) {
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	isItem := len(content) > 1 && content[1] == ' ' && strings.IndexByte("-*+", content[0]) >= 0
	if indent <= l.leadIndent && (isItem || l.leadUsed) {
		l.lead = label{}
	}
	l.readValue(line, offset, l.lead)
	l.readValue(line, offset, l.heading)
	l.leadUsed = true
	if bare := strings.TrimRight(content, "*_ "); strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：") {
		if lead := closingLabel(bare); lead.kind != labelNone || indent <= max(l.leadIndent, 0) {
			l.lead = lead
			l.leadUsed = false
			// The items below a plain line belong to it though they are not indented.
			l.leadIndent = indent
			if !isItem {
				l.leadIndent--
			}
		}
	}
}

// readValue looks in a line or a cell for the value of a label above it.
func (l *layout) readValue(text string, offset int, above label) {
	if above.kind == labelNone {
		return
	}
	from := len(text) - len(strings.TrimLeft(text, " \t-*+>`\"'"))
	if span := valueAfter(text, Span{from, from + reach}, above, true); span.End > 0 {
		l.spans = append(l.spans, Span{offset + span.Start, offset + span.End})
	}
}

// appendHooks appends the random part of each webhook's address, which is all that its caller needs.
func appendHooks(spans []Span, line string, offset int) []Span {
	for from := 0; ; {
		at := strings.Index(line[from:], "://")
		if at < 0 {
			return spans
		}
		start := from + at + len("://")
		from = runEnd(line, start, func(c byte) bool { return isKeyByte(c) || c == '.' || c == '/' })
		address := strings.TrimRight(line[start:from], "./")
		last := strings.LastIndexByte(address, '/') + 1
		isHook := strings.Contains(address[:last], "hook") || strings.Contains(address[:last], "/iwh/")
		if part := address[last:]; isHook && len(part) >= 20 && isMachineMade(part) && !isPlaceholder(part) {
			spans = append(spans, Span{offset + start + last, offset + start + len(address)})
		}
	}
}
