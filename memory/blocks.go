package memory

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

type blockKind int

const (
	blockProse blockKind = iota
	blockBullet
	blockNumbered
	blockCode
	blockHeading
	// blockLabel is a line that serves as a heading: all bold, or short and ending in a colon.
	blockLabel
	blockRule
	blockComment
	blockFrontMatter
	blockMachine
	blockTurn
)

const (
	labelLevel = 7
	// maxLabel is the most characters that a line without "#" can have and still read as a heading.
	maxLabel = 80
	// maxDepth bounds nesting, on which goldmark's time is quadratic.
	maxDepth = 16
	// nestedProsePriority is just ahead of goldmark's own paragraphs, the last of its parsers.
	nestedProsePriority = 999
)

// block is whole lines at the top level of a file. The blocks of a file hold all its text.
type block struct {
	kind blockKind
	// start is the start of a line; end is past the last character that is not space.
	start, end int
	level      int
	title      string
}

func (b block) isHeading() bool { return b.kind == blockHeading || b.kind == blockLabel }

func (b block) isItem() bool { return b.kind == blockBullet || b.kind == blockNumbered }

// parseBlocks cuts source into blocks, with each item of a list as one.
func parseBlocks(source string, isLog bool) []block {
	root := parseTree(source,
		util.Prioritized(unreadParser{parser.NewParagraphParser()}, nestedProsePriority),
		util.Prioritized(&spanParser{source: source, isLog: isLog}, 0),
		util.Prioritized(freshLineParser{parser.NewParagraphParser(), source}, 1))
	var blocks []block
	add := func(node ast.Node, kind blockKind) {
		at := node.Pos()
		if node.Kind() == ast.KindHeading && node.Lines().Len() > 0 {
			at = node.Lines().At(0).Start // an underlined heading starts above its position
		}
		b := block{kind: kind, start: lineStart(source, min(max(at, 0), len(source)))}
		if heading, ok := node.(*ast.Heading); ok {
			b.level, b.title = heading.Level, string(heading.Lines().Value(util.StringToReadOnlyBytes(source)))
		}
		if len(blocks) == 0 || b.start > blocks[len(blocks)-1].start {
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
			next = blocks[i+1].start
		}
		blocks[i].end = blocks[i].start + len(trimEnd(source[blocks[i].start:next]))
	}
	for i := range blocks {
		refine(source, blocks[i:])
	}
	return blocks
}

func parseTree(source string, extra ...util.PrioritizedValue) ast.Node {
	parsers := parser.DefaultBlockParsers()
	for i, p := range parsers {
		parsers[i].Value = shallow{p.Value.(parser.BlockParser)}
	}
	return parser.NewParser(parser.WithBlockParsers(append(parsers, extra...)...)).
		Parse(text.NewReader(util.StringToReadOnlyBytes(source)))
}

// shallow opens no list or quote below maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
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

func kindOf(node ast.Node) blockKind {
	switch node := node.(type) {
	case *span:
		return node.kind
	case *ast.List:
		if node.IsOrdered() {
			return blockNumbered
		}
		return blockBullet
	case *ast.Heading:
		return blockHeading
	case *ast.ThematicBreak:
		return blockRule
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return blockCode
	case *ast.HTMLBlock:
		if node.HTMLBlockType == ast.HTMLBlockType2 {
			return blockComment
		}
	}
	return blockProse
}

// refine reads the first block as a person would, where Markdown's own rules mislead.
func refine(source string, blocks []block) {
	b := &blocks[0]
	raw := source[b.start:b.end]
	var next *block
	if len(blocks) > 1 {
		next = &blocks[1]
	}
	switch b.kind {
	case blockHeading:
		underlined := headingLevel(strings.TrimSpace(firstLine(raw))) == 0
		b.title = strings.TrimSpace(b.title)
		if underlined && (!isShortLine(b.title) || strings.HasSuffix(b.title, ".") || strings.HasPrefix(b.title, "|")) {
			b.kind = blockProse // a paragraph with a rule right below it
		}
		b.title = plainTitle(b.title)
	case blockComment:
		if _, after, closed := strings.Cut(raw, "-->"); !closed || !isBlank(withoutComments(after)) {
			b.kind = blockProse
		}
	case blockProse:
		introduces := endsInColon(raw) || strings.HasPrefix(raw, "**") && standsAlone(raw) && next != nil && adjacent(source, *b, *next)
		if next != nil && next.kind == blockBullet && introduces && isShortLine(raw) && !asksToRemember(raw) {
			b.kind, b.level, b.title = blockLabel, labelLevel, plainTitle(raw)
		}
	case blockLabel:
		b.level, b.title = labelLevel, plainTitle(raw)
		headsNothing := next == nil || next.isHeading() || next.kind == blockRule
		if !endsInColon(raw) && (headsNothing || isStatement(b.title)) {
			b.kind = blockProse
		}
	}
}

// isStatement is true of a bold line that says something rather than names something.
func isStatement(title string) bool {
	return strings.HasSuffix(title, ".") || strings.HasSuffix(title, "!") || strings.HasSuffix(title, "。") || asksToRemember(title)
}

func isShortLine(s string) bool {
	return !strings.Contains(s, "\n") && len(s) <= utf8.UTFMax*maxLabel && utf8.RuneCountInString(s) <= maxLabel
}

func endsInColon(s string) bool {
	s = strings.TrimRight(s, "*_ ")
	return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：")
}

func plainTitle(s string) string {
	s = strings.ReplaceAll(withoutComments(s), "**", "")
	return strings.TrimSpace(strings.Trim(strings.TrimRight(oneLine(s), ":："), "_"))
}

func withoutComments(s string) string {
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

// outline is the headings above the place being read, outermost first.
type outline []block

func (o outline) enter(heading block) outline {
	for len(o) > 0 && o[len(o)-1].level >= heading.level {
		o = o[:len(o)-1]
	}
	return append(o, heading)
}
