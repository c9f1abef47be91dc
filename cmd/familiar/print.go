package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/ward/wire"
)

// ink is one of the terminal's own styles, so that output suits any theme.
type ink string

const (
	inkPlain  ink = ""
	inkBold   ink = "1"
	inkFaint  ink = "2"
	inkRed    ink = "31"
	inkGreen  ink = "32"
	inkYellow ink = "33"
	inkCyan   ink = "36"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// paint styles text that is already safe.
func (a *app) paint(style ink, text string) string {
	if !a.colour || style == inkPlain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[m"
}

// say prints a line, with secrets masked and control characters made visible.
func (a *app) say(format string, args ...any) { a.sayIn(inkPlain, format, args...) }

// sayIn is say in a style.
func (a *app) sayIn(style ink, format string, args ...any) {
	fmt.Fprintln(a.out, a.paint(style, a.masker.Safe(fmt.Sprintf(format, args...))))
}

// note is say on standard error, for what is not the command's data.
func (a *app) note(format string, args ...any) {
	_ = a.out.Flush() // the writer keeps its error until the last flush
	fmt.Fprintln(os.Stderr, a.masker.Safe(fmt.Sprintf(format, args...)))
}

// printReceipt says what was done and how to reverse it, or prints the receipt as JSON.
func (a *app) printReceipt(receipt wire.Receipt) error {
	if a.json {
		return a.printJSON(receipt)
	}
	line := a.masker.Safe(receipt.Message)
	if receipt.Event != "" {
		line += a.paint(inkFaint, "  (event "+a.masker.SafeLine(receipt.Event)+")")
	}
	fmt.Fprintln(a.out, line)
	if receipt.HeldSecret {
		a.note("The removed text holds a secret, and the ledger still has it. Erase it with `%s forget %s`.", a.again(), receipt.Event)
	}
	return nil
}

// printTable aligns rows under a header, which may be nil. Each cell is made safe and put on one
// line. On a terminal the last column is cut to fit, so put the long text there.
func (a *app) printTable(header []string, rows [][]string) {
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
			cell = a.masker.SafeLine(cell)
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
			line = a.paint(inkFaint, line)
		}
		fmt.Fprintln(a.out, line)
	}
}

// printFields aligns labels and their values, whole, leaving out those with no value.
func (a *app) printFields(fields [][]string) {
	const labelWidth = 11
	for _, field := range fields {
		if field[1] == "" {
			continue
		}
		// Indented, so that no line of a value can pass for a field of its own.
		value := strings.ReplaceAll(strings.TrimRight(a.masker.Safe(field[1]), "\n"), "\n", "\n"+strings.Repeat(" ", labelWidth))
		fmt.Fprintln(a.out, a.paint(inkFaint, fmt.Sprintf("%-*s", labelWidth, field[0]))+value)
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

// printChanges shows changes as unified diffs of their source. Under --json they go to standard error.
func (a *app) printChanges(changes []model.Change) {
	filter := a.masker.Safe
	if a.reveal {
		filter = redact.Visible
	}
	for _, change := range changes {
		diff := textdiff.Unified(change, filter)
		if a.json {
			fmt.Fprint(os.Stderr, diff)
			continue
		}
		number := 0
		for line := range strings.Lines(diff) {
			number++
			fmt.Fprintln(a.out, a.paint(diffInk(number, line), strings.TrimSuffix(line, "\n")))
		}
		if before, after := lineEnds(change.Before), lineEnds(change.After); before != after && before != "" && after != "" {
			a.sayIn(inkYellow, "\\ Line ends change from %s to %s", before, after)
		}
	}
}

// lineEnds names what a diff cannot show. It is "" for content with no line end.
func lineEnds(content []byte) string {
	switch all, crlf := bytes.Count(content, []byte("\n")), bytes.Count(content, []byte("\r\n")); {
	case all == 0:
		return ""
	case crlf == 0:
		return "LF"
	case crlf == all:
		return "CRLF"
	}
	return "a mix of LF and CRLF"
}

func diffInk(number int, line string) ink {
	switch {
	case number <= 2:
		return inkBold
	case line[0] == '+':
		return inkGreen
	case line[0] == '-':
		return inkRed
	case line[0] == '@':
		return inkCyan
	}
	return inkPlain
}
