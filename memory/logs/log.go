package logs

import (
	"path"
	"strings"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/model"
	"familiar/model/mdscan"
)

// Log is one parsed log, whose Text has "\n" line ends.
// Each line of it is in an entry, a fold or a heading, or is a rule or blank.
type Log = memory.Parsed

// Parse returns the entries of a log; file is its path in the workspace.
func Parse(file string, content []byte) Log {
	return parseLogAs(file, file, Text(content))
}

// parseLogAs gives the entries the ids that they would have in the file called name.
func parseLogAs(file, name, source string) Log {
	return readBlocks(file, name, source, logBlocks(source))
}

// Text returns a log as UTF-8 with "\n" line ends. It takes no-break spaces for spaces:
// after a bullet, pasted from a web page, they would hide the list.
func Text(content []byte) string {
	return strings.ReplaceAll(model.UnixLines(decoded(content)), "\u00a0", " ")
}

func readBlocks(file, name, source string, parsed []blocks.Block) Log {
	day, _ := dayOfName(path.Base(file))
	entries := make([]memory.Entry, 0, len(parsed))
	r := logReader{
		Log:   Log{From: memory.FromLog, File: file, Day: day, Text: source, Entries: entries},
		lines: mdscan.LineCounter{Text: source},
		names: memory.NewNamer(idPrefix(day), idScope(name), len(parsed)),
	}
	for len(parsed) > 0 {
		parsed = parsed[r.read(parsed):]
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
	if b.Kind == blocks.Prose && r.previous.IsItem() && r.nearestHeading().Kind == blocks.Label {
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
	case b.Kind == blocks.Bullet && blocks.OpensTranscript(r.nearestHeading().Title) && blocks.IsSessionField(raw):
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
	case headsNothing(parsed):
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

// nearestHeading returns the heading that is being read under, or the zero block.
func (r *logReader) nearestHeading() blocks.Block {
	if len(r.outline) == 0 {
		return blocks.Block{}
	}
	return r.outline[len(r.outline)-1]
}

// headsNothing reports whether the first block, a heading, has no text below it.
func headsNothing(parsed []blocks.Block) bool {
	if len(parsed) == 1 {
		return true
	}
	level := parsed[0].Level
	next := parsed[1]
	return next.Kind == blocks.Rule && level > 1 || next.IsHeading() && next.Level <= level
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
		From: r.From, ID: r.names.Name(r.heading, text), Day: r.Day, File: r.File,
		Line: r.lines.Line(start), EndLine: r.lines.Line(end),
		Heading: r.heading, Text: text, Raw: r.Text[start:end],
		Speaker: r.speaker, Kind: kind, SectionLine: r.sectionLine,
	})
}

func (r *logReader) fold(label string, start, end int) {
	line := r.lines.Line(start)
	endLine := r.lines.Line(end)
	if n := len(r.Folds); n > 0 && r.Folds[n-1].Label == label && r.Folds[n-1].EndLine == line-1 {
		r.Folds[n-1].EndLine = endLine
		r.Folds[n-1].Text = r.Text[r.foldStart:end]
		return
	}
	r.foldStart = start
	r.Folds = append(r.Folds, memory.Fold{Label: label, Line: line, EndLine: endLine, Text: r.Text[start:end]})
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
