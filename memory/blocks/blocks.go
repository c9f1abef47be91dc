package blocks

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/model/mdscan"
	"familiar/model/words"
)

const (
	// labelLevel puts a label below every real heading.
	labelLevel = mdscan.DeepestHeading + 1
	// maxLabel is the most characters that a line without "#" can have and still read as a heading.
	maxLabel = 80
	// maxDepth bounds nesting, on which goldmark's time is quadratic.
	maxDepth = 16
	// nestedProsePriority is just ahead of goldmark's own paragraphs, the last of its parsers.
	nestedProsePriority = 999
)

// Kind is what a block is.
type Kind int

// The kinds of block. Machine is one of OpenClaw's marked reports, and Turn is a turn of a transcript.
const (
	Prose Kind = iota
	Bullet
	Numbered
	Code
	Heading
	// Label is a line that serves as a heading: all bold, or short and ending in a colon.
	Label
	Rule
	Comment
	FrontMatter
	Machine
	Turn
)

// Block is whole lines at the top level of a file. The blocks of a file hold all its text.
type Block struct {
	Kind Kind
	// Start is the start of a line; End is past the last character that is not space.
	Start, End int
	// Level and Title are those of a heading or a label.
	Level int
	Title string
}

// IsHeading is true of a heading, and of a label that serves as one.
func (b Block) IsHeading() bool { return b.Kind == Heading || b.Kind == Label }

// IsItem is true of an item of any list.
func (b Block) IsItem() bool { return b.Kind == Bullet || b.Kind == Numbered }

// Parse cuts source into blocks, with each item of a list as one.
// Only a log may have turns, and fences that end at the next section.
func Parse(source string, isLog bool) []Block {
	root := ParseTree(source,
		util.Prioritized(unreadParser{parser.NewParagraphParser()}, nestedProsePriority),
		util.Prioritized(&spanParser{source: source, isLog: isLog}, 0),
		util.Prioritized(freshLineParser{parser.NewParagraphParser(), source}, 1))
	var blocks []Block
	add := func(node ast.Node, kind Kind) {
		at := node.Pos()
		if node.Kind() == ast.KindHeading && node.Lines().Len() > 0 {
			at = node.Lines().At(0).Start // an underlined heading starts above its position
		}
		b := Block{Kind: kind, Start: mdscan.LineStart(source, min(max(at, 0), len(source)))}
		if heading, ok := node.(*ast.Heading); ok {
			b.Level = heading.Level
			b.Title = string(heading.Lines().Value(util.StringToReadOnlyBytes(source)))
		}
		if len(blocks) == 0 || b.Start > blocks[len(blocks)-1].Start {
			blocks = append(blocks, b)
		}
	}
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindList {
			add(node, kindOf(node))
			continue
		}
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			add(item, kindOf(node))
		}
	}
	for i := range blocks {
		next := len(source)
		if i+1 < len(blocks) {
			next = blocks[i+1].Start
		}
		blocks[i].End = blocks[i].Start + len(mdscan.TrimEnd(source[blocks[i].Start:next]))
	}
	for i := range blocks {
		refine(source, blocks[i:])
	}
	return blocks
}

// ParseTree returns goldmark's tree of source's blocks, with no inline markup.
func ParseTree(source string, extra ...util.PrioritizedValue) ast.Node {
	parsers := parser.DefaultBlockParsers()
	for i, p := range parsers {
		parsers[i].Value = shallowParser{p.Value.(parser.BlockParser)}
	}
	return parser.NewParser(parser.WithBlockParsers(append(parsers, extra...)...)).
		Parse(text.NewReader(util.StringToReadOnlyBytes(source)))
}

// shallowParser opens no list or quote below maxDepth.
type shallowParser struct{ parser.BlockParser }

func (s shallowParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) > maxDepth && s.CanInterruptParagraph() && parent.Kind() != ast.KindList {
		depth := 0
		for node := parent; node != nil; node = node.Parent() {
			depth++
		}
		if depth > maxDepth {
			return nil, parser.NoChildren
		}
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// unreadParser forgets the lines of nested paragraphs, which goldmark would
// otherwise scan for inline markup: a quarter of its time, for nothing that we use.
type unreadParser struct{ parser.BlockParser }

func (p unreadParser) Close(node ast.Node, reader text.Reader, pc parser.Context) {
	if parent := node.Parent(); parent != nil && parent.Kind() != ast.KindDocument {
		node.Lines().Clear()
		return
	}
	p.BlockParser.Close(node, reader, pc)
}

func kindOf(node ast.Node) Kind {
	switch node := node.(type) {
	case *span:
		return node.kind
	case *ast.List:
		if node.IsOrdered() {
			return Numbered
		}
		return Bullet
	case *ast.Heading:
		return Heading
	case *ast.ThematicBreak:
		return Rule
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return Code
	case *ast.HTMLBlock:
		if node.HTMLBlockType == ast.HTMLBlockType2 {
			return Comment
		}
	}
	return Prose
}

// refine reads the first block as a person would, where Markdown's own rules mislead.
func refine(source string, blocks []Block) {
	b := &blocks[0]
	raw := source[b.Start:b.End]
	var next *Block
	if len(blocks) > 1 {
		next = &blocks[1]
	}
	switch b.Kind {
	case Heading:
		underlined := mdscan.HeadingLevel(strings.TrimSpace(mdscan.FirstLine(raw))) == 0
		b.Title = strings.TrimSpace(b.Title)
		readsAsText := !isShortLine(b.Title) || strings.HasSuffix(b.Title, ".") || strings.HasPrefix(b.Title, "|")
		if underlined && readsAsText {
			b.Kind = Prose // a paragraph with a rule right below it
		}
		b.Title = PlainTitle(b.Title)
	case Comment:
		if _, after, closed := strings.Cut(raw, "-->"); !closed || !mdscan.IsBlank(WithoutComments(after)) {
			b.Kind = Prose
		}
	case Prose:
		introduces := mdscan.EndsInColon(raw) ||
			strings.HasPrefix(raw, "**") && StandsAlone(raw) && next != nil && Adjacent(source, *b, *next)
		if next != nil && next.Kind == Bullet && introduces && isShortLine(raw) && !language.AsksToRemember(raw) {
			b.Kind = Label
			b.Level = labelLevel
			b.Title = PlainTitle(raw)
		}
	case Label:
		b.Level = labelLevel
		b.Title = PlainTitle(raw)
		headsNothing := next == nil || next.IsHeading() || next.Kind == Rule
		if !mdscan.EndsInColon(raw) && (headsNothing || isStatement(b.Title)) {
			b.Kind = Prose
		}
	}
}

// isStatement is true of a bold line that says something rather than names something.
func isStatement(title string) bool {
	return strings.HasSuffix(title, ".") || strings.HasSuffix(title, "!") || strings.HasSuffix(title, "。") ||
		language.AsksToRemember(title)
}

func isShortLine(s string) bool {
	return !strings.Contains(s, "\n") && len(s) <= utf8.UTFMax*maxLabel && utf8.RuneCountInString(s) <= maxLabel
}

// PlainTitle returns a heading without its bold, its comments and a final colon.
func PlainTitle(s string) string {
	s = strings.ReplaceAll(WithoutComments(s), "**", "")
	return strings.TrimSpace(strings.Trim(strings.TrimRight(words.OneLine(s), ":："), "_"))
}

// WithoutComments drops each HTML comment that is closed.
func WithoutComments(s string) string {
	if !strings.Contains(s, "<!--") {
		return s
	}
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(s, "<!--")
		_, after, closed := strings.Cut(rest, "-->")
		if !closed {
			return kept.String() + s
		}
		kept.WriteString(strings.TrimRight(before, " "))
		s = after
	}
}

// Outline is the headings above the place being read, outermost first.
type Outline []Block

// Enter returns the outline below the next heading.
func (o Outline) Enter(heading Block) Outline {
	for len(o) > 0 && o[len(o)-1].Level >= heading.Level {
		o = o[:len(o)-1]
	}
	return append(o, heading)
}

// Path joins the headings that say what an entry is about. A title counts only when alone and undated.
func (o Outline) Path() string {
	var titles []string
	for _, h := range o {
		isTitle := h.Level == 1 && (mdscan.ContainsShape(h.Title, "0000") || len(o) > 1 && o[1].Kind == Heading)
		if !isTitle && h.Title != "" {
			titles = append(titles, h.Title)
		}
	}
	return strings.Join(titles, memory.HeadingSeparator)
}

// Adjacent reports whether b starts on the line after a ends.
func Adjacent(source string, a, b Block) bool { return mdscan.LineEnd(source, a.End) == b.Start }
