package memory

import (
	"path"
	"slices"
	"strings"

	"familiar/model"
)

const (
	// maxStory and maxSteps are the most bytes that a timed section or a numbered list has as one entry.
	maxStory = 700
	maxSteps = 1600
)

// Log is one parsed file. Each line of it is in an entry, a fold or a heading, or is a rule or blank.
type Log struct {
	File, Day string
	// Text is the file as UTF-8, with "\n" line ends.
	Text    string
	Entries []Entry
	Folds   []Fold
	// Transcript means a session dump, best shown folded.
	Transcript bool
	// Partial means that only the head of the file was parsed.
	Partial bool
	// Warnings say that it is not all UTF-8, or that it is a conflict copy.
	Warnings []model.Problem
}

// Fold is text that is no entry: it is left out of search and review, but can be read.
type Fold struct {
	Label         string
	Line, EndLine int
	Text          string
}

// Section returns the entries of e's section, e among them.
func (l Log) Section(e Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(l.Entries), func(other Entry) bool { return other.SectionLine != e.SectionLine })
}

// ParseLog returns the entries of a log; file is its path in the workspace.
func ParseLog(file string, content []byte) Log {
	return parseLogAs(file, file, logText(content))
}

// parseLogAs gives the entries the ids that they would have in the file called name.
func parseLogAs(file, name, source string) Log {
	return readBlocks(file, name, source, logBlocks(source))
}

// logText also takes no-break spaces for spaces: after a bullet, pasted from a web page, they would hide the list.
func logText(content []byte) string {
	return strings.ReplaceAll(model.UnixLines(decoded(content)), "\u00a0", " ")
}

func readBlocks(file, name, source string, blocks []block) Log {
	day, _ := dayOfName(path.Base(file))
	r := logReader{
		Log:   Log{File: file, Day: day, Text: source, Entries: make([]Entry, 0, len(blocks))},
		lines: lineCounter{text: source},
		names: newNamer(idPrefix(day), logScope(name), len(blocks)),
	}
	for len(blocks) > 0 {
		blocks = blocks[r.read(blocks):]
	}
	r.Warnings = encodingProblems(file, source)
	return r.Log
}

type logReader struct {
	Log
	lines       lineCounter
	names       *namer
	outline     outline
	heading     string
	sectionLine int
	previous    block
	// foldStart is where the last fold begins.
	foldStart int
	// speaker is who spoke last: a long answer goes on under headings of its own.
	speaker string
	// talk is the section that the turns belong to.
	talk struct {
		heading string
		line    int
	}
}

// read takes the next heading, fold or entry, and returns how many blocks it had.
func (r *logReader) read(blocks []block) int {
	b := blocks[0]
	raw := r.Text[b.start:b.end]
	// A bold line heads its list, not the prose that follows that.
	if n := len(r.outline); b.kind == blockProse && r.previous.isItem() && n > 0 && r.outline[n-1].kind == blockLabel {
		r.leaveHeading()
	}
	r.previous = b
	switch {
	case b.isHeading():
		return r.readHeading(blocks)
	case b.kind == blockRule:
	case b.kind == blockMachine:
		r.fold("machine block", b.start, b.end)
	case b.kind == blockComment:
		r.fold("comment", b.start, b.end)
	case b.kind == blockFrontMatter:
		r.fold("front matter", b.start, b.end)
	case b.kind == blockBullet && len(r.outline) > 0 && opensTranscript(r.outline[len(r.outline)-1].title) && isSessionField(raw):
		r.fold("session header", b.start, b.end)
	case b.kind == blockTurn:
		// The headings inside one answer say nothing of the next turn.
		if !r.Transcript || opensTranscript(r.heading) {
			r.talk.heading, r.talk.line = r.heading, r.sectionLine
		}
		r.Transcript, r.speaker, r.heading, r.sectionLine = true, speakerOf(raw), r.talk.heading, r.talk.line
		r.add(KindTurn, spoken(raw), b.start, b.end)
	default:
		count, kind := unit(r.Text, blocks, true)
		end := blocks[count-1].end
		r.add(kind, unitText(r.Text[b.start:end], kind), b.start, end)
		return count
	}
	return 1
}

func (r *logReader) readHeading(blocks []block) int {
	b := blocks[0]
	r.outline = r.outline.enter(b)
	r.heading = r.outline.path()
	timed := containsShape(b.title, "0:00")
	if b.kind == blockHeading {
		r.sectionLine = r.lines.line(b.start)
		if timed || b.level == 1 {
			r.speaker = ""
		}
	}
	switch {
	case len(blocks) > 1 && blocks[1].kind == blockMachine && b.level > 1:
		r.fold(b.title, b.start, blocks[1].end)
		r.leaveHeading()
		return 2
	case len(blocks) == 1 || blocks[1].kind == blockRule && b.level > 1 || blocks[1].isHeading() && blocks[1].level <= b.level:
		r.fold("heading only", b.start, b.end)
	case timed && b.kind == blockHeading && b.level > 1:
		if count := story(r.Text, blocks[1:]); count > 0 {
			start, end := blocks[1].start, blocks[count].end
			r.add(KindStory, r.Text[start:end], start, end)
			return 1 + count
		}
	}
	return 1
}

func (r *logReader) leaveHeading() {
	r.outline = r.outline[:len(r.outline)-1]
	r.heading = r.outline.path()
}

// path joins the headings that say what an entry is about. A title counts only when alone and undated.
func (o outline) path() string {
	var titles []string
	for _, h := range o {
		isTitle := h.level == 1 && (containsShape(h.title, "0000") || len(o) > 1 && o[1].kind == blockHeading)
		if !isTitle && h.title != "" {
			titles = append(titles, h.title)
		}
	}
	return strings.Join(titles, headingSeparator)
}

func (r *logReader) add(kind Kind, text string, start, end int) {
	if isBlank(text) {
		r.fold("empty", start, end)
		return
	}
	r.Entries = append(r.Entries, Entry{
		ID: r.names.name(r.heading, text), Day: r.Day, File: r.File,
		Line: r.lines.line(start), EndLine: r.lines.line(end),
		Heading: r.heading, Text: text, Raw: r.Text[start:end],
		Speaker: r.speaker, Kind: kind, SectionLine: r.sectionLine,
	})
}

func (r *logReader) fold(label string, start, end int) {
	line, endLine := r.lines.line(start), r.lines.line(end)
	if n := len(r.Folds); n > 0 && r.Folds[n-1].Label == label && r.Folds[n-1].EndLine == line-1 {
		r.Folds[n-1].EndLine, r.Folds[n-1].Text = endLine, r.Text[r.foldStart:end]
		return
	}
	r.foldStart = start
	r.Folds = append(r.Folds, Fold{Label: label, Line: line, EndLine: endLine, Text: r.Text[start:end]})
}

// story returns how many blocks of a timed section tell one short story under
// labels such as Cause and Fix, or zero. What was added after it stays apart.
func story(source string, blocks []block) int {
	count, labels := 0, 0
	for i, b := range blocks {
		isText := b.kind == blockProse || b.kind == blockCode || b.isItem()
		raw := source[b.start:b.end]
		if b.kind == blockLabel {
			labels++
			continue
		}
		follows := i == 0 || blocks[i-1].kind == blockLabel || labels == 0 || adjacent(source, blocks[i-1], b)
		if !isText || !follows || asksToRemember(raw) || standsAlone(raw[len(listMarker(raw)):]) {
			break
		}
		if b.end-blocks[0].start > maxStory {
			return 0
		}
		if labels >= 2 {
			count = i + 1
		}
	}
	return count
}

func adjacent(source string, a, b block) bool { return lineEnd(source, a.end) == b.start }

// unit returns how many blocks from the first on belong together, and what they are.
// Code stays with the line that introduces it. So does a numbered list, whole, if steps is set.
func unit(source string, blocks []block, steps bool) (count int, kind Kind) {
	first := blocks[0]
	raw := source[first.start:first.end]
	switch marker := listMarker(raw); {
	case first.kind == blockNumbered && steps:
		kind = KindSteps
	case first.isItem() && isCheckBox(raw[len(marker):]):
		kind = KindTask
	case first.isItem():
		kind = KindBullet
	case first.kind == blockCode:
		kind = KindCode
	case strings.Contains(raw, "|-") || strings.Contains(raw, "| -") || strings.Contains(raw, "|:-") || strings.Contains(raw, "| :-"):
		kind = KindTable
	default:
		kind = KindProse
	}
	for count = 1; count < len(blocks); count++ {
		last, next := blocks[count-1], blocks[count]
		introduced := endsInColon(source[last.start:last.end])
		joins := next.kind == blockCode && last.kind != blockCode && (introduced || adjacent(source, last, next) || last.kind == blockProse) ||
			next.kind == blockProse && introduced && source[next.start] == '|'
		if steps && next.kind == blockNumbered && next.end-first.start <= maxSteps {
			joins = kind == KindSteps || kind == KindProse && introduced
			if joins {
				kind = KindSteps
			}
		}
		if !joins {
			break
		}
	}
	return count, kind
}

func isCheckBox(text string) bool {
	return strings.HasPrefix(text, "[ ] ") || hasPrefixFold(text, "[x] ")
}

func unitText(raw string, kind Kind) string {
	if kind == KindBullet || kind == KindTask {
		return itemText(raw)
	}
	return raw
}
