package notes

import (
	"iter"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/model/mdscan"
)

// rowsOf returns the rows of a note's table, each with words that stand by themselves: "Name: Mira; Train: early".
func (d Document) rowsOf(table Note, names *memory.Namer) (rows []Note) {
	if table.Machine || table.isItem() || !strings.Contains(table.Text, "|") {
		return nil
	}
	var header, above []string
	var fence mdscan.Fence
	next := table.start
	number := table.Line - 1
	for line := range strings.Lines(d.Text[table.start:table.end]) {
		start := next
		next += len(line)
		number++
		fence.Read(mdscan.TrimEnd(line))
		cells := cellsOf(line)
		switch {
		case cells == nil || fence.Open():
			header = nil
		case header == nil && strings.Contains(line, "-") && strings.Trim(line, "|-: \t\r\n") == "":
			header = above
		case header != nil:
			row := Note{File: table.File, Section: table.Section, Text: rowText(header, cells), Kind: memory.KindBullet}
			row.ID = names.Name(row.Section, row.Text)
			row.Line = number
			row.EndLine = number
			row.start = start
			row.end = start + len(mdscan.TrimEnd(line))
			row.outline = table.outline
			row.table = table.ID
			rows = append(rows, row)
		}
		above = cells
	}
	return rows
}

func cellsOf(line string) []string {
	const escapedBar = "\x00"
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, escapedBar)
	if !strings.Contains(line, "|") {
		return nil
	}
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedBar, "|")
	}
	return cells
}

func rowText(header, cells []string) string {
	var parts []string
	for i, cell := range cells {
		switch {
		case cell == "":
		case i < len(header) && header[i] != "":
			parts = append(parts, header[i]+": "+cell)
		default:
			parts = append(parts, cell)
		}
	}
	return strings.Join(parts, "; ")
}

// all yields each note, and after a table its rows.
func (d Document) all() iter.Seq[Note] {
	return func(yield func(Note) bool) {
		for _, n := range d.Notes {
			if !yield(n) || slices.ContainsFunc(n.Rows, func(row Note) bool { return !yield(row) }) {
				return
			}
		}
	}
}

// splitRows parts notes into those that go whole, and the rows that leave a table standing.
func (d Document) splitRows(named []Note) (whole, rows []Note) {
	isNamed := Document{Notes: named}.IDs()
	whole = slices.DeleteFunc(slices.Clone(named), func(n Note) bool { return n.table != "" })
	for _, table := range d.Notes {
		gone := slices.DeleteFunc(slices.Clone(table.Rows), func(row Note) bool { return !isNamed[row.ID] })
		switch {
		case len(gone) == 0 || isNamed[table.ID]:
		case len(gone) == len(table.Rows) && gone[len(gone)-1].end == table.end && table.opensWithTable():
			whole = append(whole, table)
		default:
			rows = append(rows, gone...)
		}
	}
	return whole, rows
}

// opensWithTable reports whether nothing but a header and its rule lies above a note's first row.
func (n Note) opensWithTable() bool { return n.Rows[0].Line-n.Line <= 2 }

// withoutRows returns the text between two offsets, less the lines of these rows, and those lines.
func (e editor) withoutRows(from, to int, rows []Note) (kept, removed string) {
	for _, row := range rows {
		if row.start < from || row.start >= to {
			continue
		}
		// A row goes with the line end before it, so that a file with no final newline stays so.
		kept += strings.TrimSuffix(e.raw[from:row.start-1], "\r")
		removed += e.raw[row.start:row.end] + e.eol
		from = row.start + len(strings.TrimRight(mdscan.FirstLine(e.Text[row.start:]), "\r"))
	}
	return kept + e.raw[from:to], removed
}

// rewordRow rewrites a row in its table, if text has a value for each column or is itself a row.
func (e editor) rewordRow(row Note, text string) (Edited, bool) {
	old := cellsOf(e.Text[row.start:row.end])
	cells := cellsOf(text)
	if !strings.HasPrefix(text, "|") {
		cells = strings.Split(text, "; ")
		labels := strings.Split(row.Text, "; ")
		for i := range min(len(cells), len(labels), len(old)) {
			cells[i] = strings.TrimPrefix(cells[i], strings.TrimSuffix(labels[i], old[i]))
		}
	}
	if len(cells) != len(old) || strings.Contains(text, "\n") {
		return Edited{}, false
	}
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	added := "| " + strings.Join(cells, " | ") + " |"
	after := e.raw[:row.start] + added + e.raw[row.end:]
	for n := range e.file.parse(after).all() {
		if n.table != "" && n.start == row.start {
			return Edited{Content: e.content(after), Added: []byte(added), Removed: []byte(e.raw[row.start:row.end]),
				ID: n.ID, Section: n.Section, Line: n.Line}, true
		}
	}
	return Edited{}, false
}
