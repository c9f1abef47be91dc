package output

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
)

// ShortPaths gives files their short names: from the workspace, or else from the home folder.
func ShortPaths(paths model.Paths, changes []model.Change) []model.Change {
	changes = slices.Clone(changes)
	for i, change := range changes {
		if rel, inside := strings.CutPrefix(change.Path, paths.Workspace+"/"); inside {
			changes[i].Path = rel
		} else {
			changes[i].Path = model.FromHome(change.Path)
		}
	}
	return changes
}

// Changes shows changes as unified diffs of their source. Under --json they go to standard error.
func (p *Printer) Changes(changes []model.Change) {
	filter := p.Masker.Safe
	if p.Reveal {
		filter = redact.Visible
	}
	for _, change := range changes {
		diff := textdiff.Unified(change, filter)
		if p.WantsJSON {
			fmt.Fprint(os.Stderr, diff)
			continue
		}
		number := 0
		for line := range strings.Lines(diff) {
			number++
			fmt.Fprintln(p.stdout, p.Paint(diffStyle(number, line), strings.TrimSuffix(line, "\n")))
		}
		before := lineEnds(change.Before)
		after := lineEnds(change.After)
		if before != after && before != "" && after != "" {
			p.SayIn(Yellow, "\\ Line ends change from %s to %s", before, after)
		}
	}
}

// lineEnds names what a diff cannot show. It is "" for content with no line end.
func lineEnds(content []byte) string {
	all := bytes.Count(content, []byte("\n"))
	crlf := bytes.Count(content, []byte("\r\n"))
	switch {
	case all == 0:
		return ""
	case crlf == 0:
		return "LF"
	case crlf == all:
		return "CRLF"
	}
	return "a mix of LF and CRLF"
}

func diffStyle(number int, line string) Style {
	switch {
	case number <= 2:
		return Bold
	case line[0] == '+':
		return Green
	case line[0] == '-':
		return Red
	case line[0] == '@':
		return Cyan
	}
	return plain
}
