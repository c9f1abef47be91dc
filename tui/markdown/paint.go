package markdown

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"familiar/tui/ui"
)

const (
	// ampersand stands for & while Glamour works, since it decodes entities into control
	// bytes wherever it finds them. redact.Visible lets no text hold this character.
	ampersand = "\U00100026"
	// Narrower than minMarkdownWidth, nesting stops and the source is shown.
	minMarkdownWidth = 8
	// A line of hardWrapped bytes or more was probably broken by an editor, not by its writer.
	hardWrapped = 60
)

// markdownParser knows no HTML and no link definitions, which would be hidden, so both stay text.
func markdownParser() parser.Parser {
	ranked := func(parts ...any) []util.PrioritizedValue {
		values := make([]util.PrioritizedValue, len(parts))
		for i, part := range parts {
			values[i] = util.Prioritized(part, i)
		}
		return values
	}
	return parser.NewParser(
		parser.WithBlockParsers(ranked(parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
			parser.NewListParser(), parser.NewListItemParser(), parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(),
			parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser())...),
		parser.WithInlineParsers(ranked(parser.NewCodeSpanParser(), parser.NewLinkParser(),
			parser.NewEmphasisParser(), extension.NewStrikethroughParser())...),
		parser.WithParagraphTransformers(ranked(extension.NewTableParagraphTransformer())...),
		parser.WithASTTransformers(ranked(extension.NewTableASTTransformer())...),
	)
}

// painter lays out lists, quotes and code, whose wrapped rows Glamour
// does not indent, and hands it the paragraphs, headings and tables.
type painter struct {
	look *ui.Look
	// These cost more to make than to use, so each is made once, when first needed.
	parser parser.Parser
	inline renderer.Renderer

	// source is the text being painted. It ends in an extra space, for joining lines.
	source []byte
	// dim means that its styles will be dropped, and styled that Glamour has had some of it.
	dim, styled bool
}

// paint draws text that redact.Visible has passed, and reports whether any of its words are left out.
func (l *painter) paint(text string, width int, dim bool) (rows []string, hides bool) {
	asSource := func() []string { return ui.WrapStyled(l.look.Text.Render(strings.TrimRight(text, "\n")), width) }
	defer func() {
		if recover() != nil { // text that trips a library must not end the app
			rows = asSource()
			hides = false
			*l = painter{look: l.look}
		}
	}()
	if tooDense(text) {
		return asSource(), false
	}
	if l.parser == nil {
		l.parser = markdownParser()
	}
	l.source = []byte(strings.ReplaceAll(text, "&", ampersand) + " ")
	l.dim = dim
	l.styled = false
	rows = l.children(l.parser.Parse(mdtext.NewReader(l.source[:len(l.source)-1])), width)
	for i, row := range rows {
		rows[i] = strings.ReplaceAll(row, ampersand, "&")
		if ui.Width(rows[i]) > width {
			return asSource(), false
		}
	}
	return rows, l.styled && losesWords(text, rows)
}

// tooDense is true of a part with so many spans or table cells that styling it would hold up a key.
func tooDense(text string) bool {
	const most = 400
	marks := 0
	rows := 0
	columns := 0
	for line := range strings.Lines(text) {
		rows++
		columns = max(columns, strings.Count(line, "|"))
		for _, mark := range [...]string{"*", "_", "`", "[", "~"} {
			marks += strings.Count(line, mark)
		}
	}
	return marks > most || rows*columns > most
}

// losesWords catches whatever a renderer drops, such as a link's title or a surplus table cell.
func losesWords(text string, rows []string) bool {
	balance := map[rune]int{}
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			balance[r]++
		}
	}
	for _, row := range rows {
		for _, r := range ansi.Strip(row) {
			if balance[r] > 1 {
				balance[r]--
			} else {
				delete(balance, r)
			}
		}
	}
	return len(balance) > 0
}

func (l *painter) children(parent ast.Node, width int) []string {
	var rows []string
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling() // drawing takes the node out of the tree
		if node.HasBlankPreviousLines() && len(rows) > 0 {
			rows = append(rows, "")
		}
		rows = append(rows, l.block(node, width)...)
		node = next
	}
	return rows
}

func (l *painter) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.List:
		return l.list(node, width)
	case *ast.Blockquote:
		bar := l.look.Faint.Render("▎") + " "
		return l.nested(node, bar, bar, width)
	case *ast.ThematicBreak:
		return []string{l.look.Border.Render(strings.Repeat("─", width))}
	case *ast.FencedCodeBlock:
		rows := codeRows(l.look, l.lines(node), width)
		if node.Info != nil {
			return append(ui.WrapStyled(l.look.Faint.Render("╷ "+string(node.Info.Value(l.source))), width), rows...)
		}
		return rows
	case *ast.CodeBlock:
		return codeRows(l.look, l.lines(node), width)
	case *gfm.Table:
		return l.table(node, width)
	}
	if strings.HasPrefix(l.lines(node), "<!--") {
		return ui.WrapStyled(l.look.Muted.Render(l.lines(node)), width)
	}
	l.joinLines(node)
	if _, heading := node.(*ast.Heading); !heading {
		if text, ok := l.unstyled(node); ok {
			return ui.WrapStyled(l.look.Text.Render(text), width)
		}
	}
	if l.inline == nil {
		l.inline = l.styler(0)
	}
	return ui.WrapStyled(l.glamour(l.inline, node), width)
}

func (l *painter) list(list *ast.List, width int) []string {
	var rows []string
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		mark := "•"
		if list.IsOrdered() {
			mark = strconv.Itoa(number) + "."
			number++
		} else if list.Parent().Kind() == ast.KindListItem {
			mark = "◦"
		}
		rows = append(rows, l.nested(item, l.look.Accent.Render(mark)+" ", ui.Spaces(ui.Width(mark)+1), width)...)
	}
	return rows
}

// nested draws a node's children with lead before the first row and indent before the others.
func (l *painter) nested(node ast.Node, lead, indent string, width int) []string {
	if width < minMarkdownWidth {
		return []string{ui.Spaces(width + 1)} // too wide, so the part falls back to its source
	}
	rows := l.children(node, width-ui.Width(lead))
	if len(rows) == 0 {
		return []string{lead}
	}
	for i := range rows {
		rows[i] = lead + rows[i]
		lead = indent
	}
	return rows
}

func (l *painter) table(table *gfm.Table, width int) []string {
	rows := ui.WrapStyled(l.glamour(l.styler(width), table), width)
	for len(rows) > 0 && strings.TrimSpace(ansi.Strip(rows[0])) == "" {
		rows = rows[1:]
	}
	for len(rows) > 0 && strings.TrimSpace(ansi.Strip(rows[len(rows)-1])) == "" {
		rows = rows[:len(rows)-1]
	}
	return rows
}

func codeRows(look *ui.Look, code string, width int) []string {
	if width < minMarkdownWidth {
		return ui.WrapStyled(look.Info.Render(code), width)
	}
	rows := ui.WrapStyled(look.Info.Render(code), width-ui.Gutter)
	for i, row := range rows {
		rows[i] = look.Faint.Render("│") + " " + row
	}
	return rows
}

func (l *painter) lines(node ast.Node) string {
	return strings.TrimSuffix(string(node.Lines().Value(l.source)), "\n")
}

// joinLines lets hard-wrapped prose flow again. Short lines, and labelled ones as logs have them, stay apart.
func (l *painter) joinLines(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		l.joinLines(node)
		text, ok := node.(*ast.Text)
		if !ok || !text.SoftLineBreak() {
			continue
		}
		end := text.Segment.Stop
		length := end - bytes.LastIndexByte(l.source[:end], '\n')
		_, next, _ := bytes.Cut(l.source[end:], []byte("\n"))
		word, _, _ := bytes.Cut(bytes.TrimLeft(next, " >"), []byte(" "))
		if length >= hardWrapped && !bytes.HasPrefix(word, []byte("**")) &&
			!bytes.HasSuffix(word, []byte(":")) && !bytes.HasPrefix(word, []byte("|")) {
			text.SetSoftLineBreak(false)
			parent.InsertAfter(parent, text, ast.NewTextSegment(mdtext.NewSegment(len(l.source)-1, len(l.source))))
		}
	}
}

// unstyled returns the text of a paragraph that needs no styles, as most do not.
func (l *painter) unstyled(parent ast.Node) (string, bool) {
	var plain []byte
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		text, isText := node.(*ast.Text)
		switch {
		case isText && parent.Kind() == ast.KindCodeSpan:
			plain = append(plain, text.Value(l.source)...)
		case isText:
			plain = append(plain, util.UnescapePunctuations(text.Value(l.source))...)
			if text.SoftLineBreak() || text.HardLineBreak() {
				plain = append(plain, '\n')
			}
		case l.dim && (node.Kind() == ast.KindEmphasis || node.Kind() == ast.KindCodeSpan):
			inner, ok := l.unstyled(node)
			plain = append(plain, inner...)
			if !ok {
				return "", false
			}
		default:
			return "", false
		}
	}
	return string(plain), true
}

// styler is Glamour at a width; zero leaves text unwrapped. Links keep their
// address in sight, and ui.WrapStyled drops the codes that would make them live.
func (l *painter) styler(width int) renderer.Renderer {
	options := glamour.Options{
		Styles: l.look.Theme.Markdown(), WordWrap: width, PreserveNewLines: true, InlineTableLinks: true,
	}
	return renderer.NewRenderer(renderer.WithNodeRenderers(util.Prioritized(glamour.NewRenderer(options), 1)))
}

func (l *painter) glamour(styler renderer.Renderer, node ast.Node) string {
	l.styled = true
	document := ast.NewDocument()
	document.AppendChild(document, node)
	var styled strings.Builder
	if styler.Render(&styled, l.source, document) != nil {
		return l.lines(node)
	}
	return strings.TrimRight(styled.String(), "\n")
}
