package blocks

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"familiar/model/mdscan"
)

const (
	machineMarker = "<!-- openclaw:dreaming:"
	// maxFenceSearches bounds the scans for a closing fence that reach the end of the file.
	maxFenceSearches = 16
)

// span is a block that agents write and Markdown does not know. Its end is known when it opens.
type span struct {
	ast.BaseBlock
	kind Kind
	end  int
}

// Kind borrows that of another block of raw lines: registering one would be work at start-up.
func (s *span) Kind() ast.NodeKind { return ast.KindCodeBlock }

func (s *span) IsRaw() bool { return true }

func (s *span) Dump(source []byte, level int) { ast.DumpHelper(s, source, level, nil, nil) }

// spanParser teaches goldmark bold headings, front matter, keys and machine blocks,
// and for logs also the turns of a transcript and fences that were never closed.
type spanParser struct {
	source     string
	isLog      bool
	transcript bool
	// searched is how far the source has been searched for the header of a transcript.
	searched      int
	fenceSearches int
}

func (*spanParser) Trigger() []byte             { return []byte("*_<-`~uUaAsS") }
func (*spanParser) CanInterruptParagraph() bool { return true }
func (*spanParser) CanAcceptIndentedLine() bool { return false }

func (*spanParser) Close(ast.Node, text.Reader, parser.Context) {}

func (p *spanParser) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	if parent.Kind() != ast.KindDocument {
		return nil, parser.NoChildren
	}
	_, line := reader.PeekLine()
	kind, end := p.claim(line.Start, mdscan.TrimEnd(p.source[line.Start:line.Stop]))
	if end == 0 {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return &span{kind: kind, end: end}, parser.NoChildren
}

func (*spanParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	if _, line := reader.PeekLine(); line.Start >= node.(*span).end {
		return parser.Close
	}
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// claim returns the span that starts with this line; an end of zero means none.
func (p *spanParser) claim(at int, line string) (kind Kind, end int) {
	next := mdscan.LineEnd(p.source, at)
	switch {
	case at == 0 && line == "---":
		return FrontMatter, frontMatterEnd(p.source, next)
	case IsMachineMarker(line, ":start -->"):
		return Machine, machineEnd(p.source, next)
	case strings.HasPrefix(line, "-----BEGIN "):
		return Code, armourEnd(p.source, next)
	case IsBoldLine(line):
		return Label, next
	case p.isLog && SpeakerOf(line) != "" && p.inTranscript(at):
		return Turn, turnEnd(p.source, at)
	case p.isLog && mdscan.FenceOf(line) != "":
		return Code, p.unclosedFenceEnd(mdscan.FenceOf(line), next)
	}
	return Prose, 0
}

func (p *spanParser) inTranscript(at int) bool {
	for _, line := range mdscan.LinesFrom(p.source[:at], p.searched) {
		p.transcript = p.transcript || mdscan.HeadingLevel(line) > 0 && OpensTranscript(strings.TrimLeft(line, "# "))
	}
	p.searched = at
	return p.transcript
}

func frontMatterEnd(source string, from int) int {
	for at, line := range mdscan.LinesFrom(source, from) {
		if line == "---" && at > from {
			return mdscan.LineEnd(source, at)
		}
		key, _, isField := strings.Cut(line, ":")
		if at == from && (!isField || strings.ContainsAny(key, " #*")) || line == "" {
			break
		}
	}
	return 0
}

// armourEnd keeps a key in one piece across its blank lines: a part of one would not be masked.
func armourEnd(source string, from int) int {
	for at, line := range mdscan.LinesFrom(source, from) {
		switch {
		case strings.HasPrefix(line, "-----END "):
			return mdscan.LineEnd(source, at)
		case strings.HasPrefix(line, "-----BEGIN "), mdscan.HeadingLevel(line) > 0, mdscan.ListMarker(line) != "":
			return at
		}
	}
	return len(source)
}

// IsMachineMarker reports whether a line opens (suffix ":start -->") or closes (":end -->") a Machine block.
func IsMachineMarker(line, suffix string) bool {
	return strings.HasPrefix(line, machineMarker) && strings.HasSuffix(line, suffix)
}

// isMainHeading is true of the headings that end whatever was left open above them.
func isMainHeading(line string) bool {
	level := mdscan.HeadingLevel(line)
	return level == 1 || level == 2
}

// machineEnd finds the end marker. A block that lacks one stops at the next heading.
func machineEnd(source string, from int) int {
	heading := len(source)
	for at, line := range mdscan.LinesFrom(source, from) {
		switch {
		case IsMachineMarker(line, ":end -->"):
			return mdscan.LineEnd(source, at)
		case IsMachineMarker(line, ":start -->"):
			return min(heading, at)
		case isMainHeading(line):
			heading = min(heading, at)
		}
	}
	return heading
}

// unclosedFenceEnd stops a fence that is never closed at the next section, so
// that it does not swallow the rest of the day. It leaves any other to goldmark.
func (p *spanParser) unclosedFenceEnd(fence string, from int) int {
	if p.fenceSearches >= maxFenceSearches {
		return 0
	}
	section := 0
	for at, line := range mdscan.LinesFrom(p.source, from) {
		switch {
		case mdscan.ClosesFence(line, fence):
			return 0
		case section == 0 && mdscan.HeadingLevel(line) >= 2:
			section = at
		case section > 0 && mdscan.FenceOf(line) == fence: // another opens, so this one was left open
			return section
		}
	}
	p.fenceSearches++
	return section
}

// IsBoldLine is true of a short line that is all bold, but for a final colon.
func IsBoldLine(line string) bool {
	line = strings.TrimRight(line, ":：")
	for _, mark := range []string{"**", "__"} {
		if inner, ok := strings.CutPrefix(line, mark); ok {
			inner, ok = strings.CutSuffix(inner, mark)
			return ok && !strings.Contains(inner, mark) && isShortLine(inner) &&
				strings.ContainsFunc(inner, mdscan.IsWordRune)
		}
	}
	return false
}

// freshLineParser starts a paragraph at a line that opens with a time or
// "remember". Markdown would make it the tail of whatever stands above it.
type freshLineParser struct {
	parser.BlockParser
	source string
}

func (freshLineParser) Trigger() []byte             { return []byte("0123456789[*rR") }
func (freshLineParser) CanInterruptParagraph() bool { return true }

func (p freshLineParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, segment := reader.PeekLine()
	line := p.source[segment.Start:segment.Stop]
	if parent.Kind() != ast.KindDocument || mdscan.ListMarker(line) != "" || !StandsAlone(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// StandsAlone is true of a line that opens with a time or "remember", and so continues nothing.
func StandsAlone(line string) bool {
	line = strings.TrimLeft(line, "[*")
	return mdscan.HasShape(line, "00:00") || mdscan.HasPrefixFold(line, "remember:") ||
		strings.HasPrefix(line, "Remember")
}
