package mdscan

import (
	"iter"
	"strings"
	"unicode"
)

// Kind is what a line is part of.
type Kind int

// The kinds of line. Prose is all that is none of the others, lists and tables included.
const (
	Prose Kind = iota
	Blank
	Heading
	// Code is a line of a fenced block, its two fence lines included.
	Code
	// Comment is a line of an HTML comment that starts its own line.
	Comment
)

// Line is one line of Markdown.
type Line struct {
	Kind Kind
	// Text is the line without white space at its end.
	Text string
	// Level is 1 to 6 for a heading, and Title is its words. Both are zero for any other line.
	Level int
	Title string
}

// Scan yields each line of text with what it is. A heading is marked with "#" or is underlined;
// the underline itself is Prose. A fence or a comment that is left open runs to the end.
func Scan(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		scanner := scanner{afterBreak: true}
		for rest := text; rest != ""; {
			var raw string
			raw, rest, _ = strings.Cut(rest, "\n")
			if !yield(scanner.read(strings.TrimRightFunc(raw, unicode.IsSpace), rest)) {
				return
			}
		}
	}
}

type scanner struct {
	fence     Fence
	inComment bool
	// afterBreak means that the next line of prose starts a paragraph.
	afterBreak bool
}

// read takes one line; rest is the text after it.
func (s *scanner) read(text, rest string) Line {
	const maxHeadingIndent = 3
	line := Line{Text: text}
	content := strings.TrimLeft(text, " ")
	wasFenced := s.fence.Open()
	switch {
	case !s.inComment && s.fence.Read(text):
		line.Kind = Code
	case s.inComment || strings.HasPrefix(strings.TrimLeft(text, " \t"), "<!--"):
		line.Kind = Comment
		s.inComment = !strings.Contains(text, "-->")
	case text == "":
		line.Kind = Blank
	case len(text)-len(content) > maxHeadingIndent:
	case HeadingLevel(content) > 0:
		line.Level = HeadingLevel(content)
		line.Title = strings.TrimSpace(content[line.Level:])
	case s.afterBreak && !strings.ContainsAny(content[:1], "-+|>") && !strings.HasPrefix(content, "* "):
		if line.Level = underlineLevel(FirstLine(rest)); line.Level > 0 {
			line.Title = content
		}
	}
	if line.Level > 0 {
		line.Kind = Heading
	}
	s.afterBreak = line.Kind == Heading || wasFenced || strings.Trim(content, "-=") == ""
	return line
}

// underlineLevel returns the level of the heading that a line makes of the one above it, or zero.
func underlineLevel(line string) int {
	switch line = strings.TrimSpace(line); {
	case line == "":
	case strings.Trim(line, "=") == "":
		return 1
	case strings.Trim(line, "-") == "":
		return 2
	}
	return 0
}

// DeepestHeading is the highest level that a heading can have.
const DeepestHeading = 6

// HeadingLevel returns the level of an unindented "#" heading, or zero.
// The line must be without its line end.
func HeadingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	level := len(line) - len(rest)
	if level <= DeepestHeading && (rest == "" || rest[0] == ' ' || rest[0] == '\t') {
		return level
	}
	return 0
}

// Fence follows fenced code for a caller that walks the lines itself. The zero value is outside any.
type Fence struct{ marker string }

// Read takes the next line, and reports whether it is code. The two fence lines count as code.
func (f *Fence) Read(line string) bool {
	if f.marker == "" {
		f.marker = FenceOf(line)
		return f.marker != ""
	}
	if ClosesFence(line, f.marker) {
		f.marker = ""
	}
	return true
}

// Open reports whether the lines read so far end inside a fence.
func (f *Fence) Open() bool { return f.marker != "" }

// Closer returns the line that would close the open fence, or "".
func (f *Fence) Closer() string { return f.marker }

// FenceOf returns the run of backticks or tildes with which a line opens a fence, or "".
// Any indent is allowed, since the fence may be inside a list.
func FenceOf(line string) string {
	line = strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return "" // inline code
	}
	return line[:len(line)-len(info)]
}

// ClosesFence reports whether a line ends the block that fence, from [FenceOf], opened.
func ClosesFence(line, fence string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}
