package output

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Table aligns rows under a header, which may be nil. Each cell is made safe and put on one
// line. On a terminal the last column is cut to fit, so put the long text there.
func (p *Printer) Table(header []string, rows [][]string) {
	if header != nil {
		rows = append([][]string{header}, rows...)
	}
	var widths []int
	safe := make([][]string, len(rows))
	for r, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			cell = p.Masker.SafeLine(cell)
			safe[r] = append(safe[r], cell)
			if c < len(row)-1 {
				widths[c] = max(widths[c], ansi.StringWidth(cell))
			}
		}
	}
	columns := terminalWidth()
	for r, row := range safe {
		line := alignRow(row, widths, columns)
		if r == 0 && header != nil {
			line = p.Paint(Faint, line)
		}
		fmt.Fprintln(p.stdout, line)
	}
}

// Fields aligns labels and their values, whole, leaving out those with no value.
func (p *Printer) Fields(fields [][]string) {
	const labelWidth = 11
	for _, field := range fields {
		if field[1] == "" {
			continue
		}
		// Indented, so that no line of a value can pass for a field of its own.
		value := strings.TrimRight(p.Masker.Safe(field[1]), "\n")
		value = strings.ReplaceAll(value, "\n", "\n"+strings.Repeat(" ", labelWidth))
		fmt.Fprintln(p.stdout, p.Paint(Faint, fmt.Sprintf("%-*s", labelWidth, field[0]))+value)
	}
}

// terminalWidth is zero when the output goes elsewhere.
func terminalWidth() int {
	columns, _, _ := term.GetSize(int(os.Stdout.Fd()))
	return max(columns, 0)
}

func alignRow(cells []string, widths []int, columns int) string {
	const gap, leastText = 2, 24
	var line strings.Builder
	used := 0
	for c, cell := range cells {
		switch {
		case c < len(cells)-1:
			cell += strings.Repeat(" ", widths[c]-ansi.StringWidth(cell)+gap)
			used += widths[c] + gap
		case columns > 0:
			cell = ansi.Truncate(cell, max(columns-used, leastText), "…")
		}
		line.WriteString(cell)
	}
	return strings.TrimRight(line.String(), " ")
}
