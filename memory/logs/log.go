package logs

import (
	"path"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/model"
	"familiar/model/mdscan"
)

// Log is one parsed file. Each line of it is in an entry, a fold or a heading, or is a rule or blank.
type Log struct {
	File, Day string
	// Text is the file as UTF-8, with "\n" line ends.
	Text    string
	Entries []memory.Entry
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
func (l Log) Section(e memory.Entry) []memory.Entry {
	return slices.DeleteFunc(slices.Clone(l.Entries), func(other memory.Entry) bool { return other.SectionLine != e.SectionLine })
}

// Parse returns the entries of a log; file is its path in the workspace.
func Parse(file string, content []byte) Log {
	return parseLogAs(file, file, LogText(content))
}

// parseLogAs gives the entries the ids that they would have in the file called name.
func parseLogAs(file, name, source string) Log {
	return readBlocks(file, name, source, logBlocks(source))
}

// LogText also takes no-break spaces for spaces: after a bullet, pasted from a web page, they would hide the list.
func LogText(content []byte) string {
	return strings.ReplaceAll(model.UnixLines(decoded(content)), "\u00a0", " ")
}

func readBlocks(file, name, source string, blocks []blocks.Block) Log {
	day, _ := dayOfName(path.Base(file))
	r := logReader{
		Log:   Log{File: file, Day: day, Text: source, Entries: make([]memory.Entry, 0, len(blocks))},
		lines: mdscan.LineCounter{Text: source},
		names: memory.NewNamer(idPrefix(day), memory.LogScope(name), len(blocks)),
	}
	for len(blocks) > 0 {
		blocks = blocks[r.read(blocks):]
	}
	r.Warnings = EncodingProblems(file, source)
	return r.Log
}

type logReader struct {
	Log
	lines       mdscan.LineCounter
	names       *memory.Namer
	outline     blocks.Outline
	heading     string
	sectionLine int
	previous    blocks.Block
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
func (r *logReader) read(parsed []blocks.Block) int {
	b := parsed[0]
	raw := r.Text[b.Start:b.End]
	// A bold line heads its list, not the prose that follows that.
	if n := len(r.outline); b.Kind == blocks.Prose && r.previous.IsItem() && n > 0 && r.outline[n-1].Kind == blocks.Label {
		r.leaveHeading()
	}
	r.previous = b
	switch {
	case b.IsHeading():
		return r.readHeading(parsed)
	case b.Kind == blocks.Rule:
	case b.Kind == blocks.Machine:
		r.fold("machine block", b.Start, b.End)
	case b.Kind == blocks.Comment:
		r.fold("comment", b.Start, b.End)
	case b.Kind == blocks.FrontMatter:
		r.fold("front matter", b.Start, b.End)
	case b.Kind == blocks.Bullet && len(r.outline) > 0 && blocks.OpensTranscript(r.outline[len(r.outline)-1].Title) && blocks.IsSessionField(raw):
		r.fold("session header", b.Start, b.End)
	case b.Kind == blocks.Turn:
		// The headings inside one answer say nothing of the next turn.
		if !r.Transcript || blocks.OpensTranscript(r.heading) {
			r.talk.heading = r.heading
			r.talk.line = r.sectionLine
		}
		r.Transcript = true
		r.speaker = blocks.SpeakerOf(raw)
		r.heading = r.talk.heading
		r.sectionLine = r.talk.line
		r.add(memory.KindTurn, blocks.Spoken(raw), b.Start, b.End)
	default:
		count, kind := blocks.Unit(r.Text, parsed, true)
		end := parsed[count-1].End
		r.add(kind, blocks.UnitText(r.Text[b.Start:end], kind), b.Start, end)
		return count
	}
	return 1
}

func (r *logReader) readHeading(parsed []blocks.Block) int {
	b := parsed[0]
	r.outline = r.outline.Enter(b)
	r.heading = r.outline.Path()
	timed := mdscan.ContainsShape(b.Title, "0:00")
	if b.Kind == blocks.Heading {
		r.sectionLine = r.lines.Line(b.Start)
		if timed || b.Level == 1 {
			r.speaker = ""
		}
	}
	switch {
	case len(parsed) > 1 && parsed[1].Kind == blocks.Machine && b.Level > 1:
		r.fold(b.Title, b.Start, parsed[1].End)
		r.leaveHeading()
		return 2
	case len(parsed) == 1 || parsed[1].Kind == blocks.Rule && b.Level > 1 || parsed[1].IsHeading() && parsed[1].Level <= b.Level:
		r.fold("heading only", b.Start, b.End)
	case timed && b.Kind == blocks.Heading && b.Level > 1:
		if count := story(r.Text, parsed[1:]); count > 0 {
			start := parsed[1].Start
			end := parsed[count].End
			r.add(memory.KindStory, r.Text[start:end], start, end)
			return 1 + count
		}
	}
	return 1
}

func (r *logReader) leaveHeading() {
	r.outline = r.outline[:len(r.outline)-1]
	r.heading = r.outline.Path()
}

func (r *logReader) add(kind memory.Kind, text string, start, end int) {
	if mdscan.IsBlank(text) {
		r.fold("empty", start, end)
		return
	}
	r.Entries = append(r.Entries, memory.Entry{
		ID: r.names.Name(r.heading, text), Day: r.Day, File: r.File,
		Line: r.lines.Line(start), EndLine: r.lines.Line(end),
		Heading: r.heading, Text: text, Raw: r.Text[start:end],
		Speaker: r.speaker, Kind: kind, SectionLine: r.sectionLine,
	})
}

func (r *logReader) fold(label string, start, end int) {
	line := r.lines.Line(start)
	endLine := r.lines.Line(end)
	if n := len(r.Folds); n > 0 && r.Folds[n-1].Label == label && r.Folds[n-1].EndLine == line-1 {
		r.Folds[n-1].EndLine, r.Folds[n-1].Text = endLine, r.Text[r.foldStart:end]
		return
	}
	r.foldStart = start
	r.Folds = append(r.Folds, Fold{Label: label, Line: line, EndLine: endLine, Text: r.Text[start:end]})
}

// story returns how many blocks of a timed section tell one short story under
// labels such as Cause and Fix, or zero. What was added after it stays apart.
func story(source string, parsed []blocks.Block) int {
	count := 0
	labels := 0
	for i, b := range parsed {
		isText := b.Kind == blocks.Prose || b.Kind == blocks.Code || b.IsItem()
		raw := source[b.Start:b.End]
		if b.Kind == blocks.Label {
			labels++
			continue
		}
		follows := i == 0 || parsed[i-1].Kind == blocks.Label || labels == 0 || blocks.Adjacent(source, parsed[i-1], b)
		if !isText || !follows || language.AsksToRemember(raw) || blocks.StandsAlone(raw[len(mdscan.ListMarker(raw)):]) {
			break
		}
		if b.End-parsed[0].Start > blocks.MaxStory {
			return 0
		}
		if labels >= 2 {
			count = i + 1
		}
	}
	return count
}
