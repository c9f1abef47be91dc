package themes

import glamour "charm.land/glamour/v2/ansi"

// Markdown returns the Glamour style. It has no margins or blank lines of its
// own, since documents are drawn block by block, and headings keep a mark that shows without colour.
func (t *Theme) Markdown() glamour.StyleConfig {
	p := t.Palette
	yes := new(true)
	block := func(style glamour.StylePrimitive) glamour.StyleBlock {
		return glamour.StyleBlock{StylePrimitive: style}
	}
	return glamour.StyleConfig{
		Document:      block(glamour.StylePrimitive{Color: optional(p.Text)}),
		Heading:       block(glamour.StylePrimitive{Color: optional(p.Second), Bold: yes}),
		H1:            block(glamour.StylePrimitive{Color: optional(p.Accent), Prefix: "✦ "}),
		H2:            block(glamour.StylePrimitive{Prefix: "▍"}),
		H3:            block(glamour.StylePrimitive{Color: optional(p.Info), Prefix: "› "}),
		H4:            block(glamour.StylePrimitive{Color: optional(p.Muted), Prefix: "›› "}),
		H5:            block(glamour.StylePrimitive{Color: optional(p.Muted), Prefix: "››› "}),
		H6:            block(glamour.StylePrimitive{Color: optional(p.Muted), Prefix: "›››› "}),
		Emph:          glamour.StylePrimitive{Italic: yes},
		Strong:        glamour.StylePrimitive{Bold: yes},
		Strikethrough: glamour.StylePrimitive{CrossedOut: yes},
		Code:          block(glamour.StylePrimitive{Color: optional(p.Info), BackgroundColor: optional(p.Surface)}),
		Link:          glamour.StylePrimitive{Color: optional(p.Muted), Underline: yes},
		LinkText:      glamour.StylePrimitive{Color: optional(p.Info)},
		Table:         glamour.StyleTable{CenterSeparator: new("┼"), ColumnSeparator: new("│"), RowSeparator: new("─")},
	}
}

func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
