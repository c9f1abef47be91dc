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

// Log is one parsed log, whose Text has "\n" line ends.
// Each line of it is in an entry, a fold or a heading, or is a rule or blank.
type Log = memory.Parsed

// Parse returns the entries of a log; file is its path in the workspace.
func Parse(file string, content []byte) Log {
	if model.IsHistory(file) {
		return parseHistory(file, Text(content))
	}
	return parseLogAs(file, file, Text(content))
}

// parseLogAs gives the entries the ids that they would have in the file called name.
func parseLogAs(file, name, source string) Log {
	parsed := logBlocks(source)
	log := readerFor(file, name, source, len(parsed)).readAll(parsed)
	if shown, structure := mended(source); structure != source {
		r := readerFor(file, name, shown, len(parsed))
		r.lines.Text = source
		log = withIDsOf(log, r.readAll(logBlocks(structure)))
	}
	log.Warnings = EncodingProblems(file, source)
	return log
}

// Text returns a log as UTF-8 with "\n" line ends. It takes no-break spaces for spaces:
// after a bullet, pasted from a web page, they would hide the list.
func Text(content []byte) string {
	return strings.ReplaceAll(model.UnixLines(decoded(content)), "\u00a0", " ")
}

// namers give out the ids of one day of a file. Headings have a namer of their own,
// so that a heading never makes a repeat of a line with the same words.
type namers struct{ entries, headings *memory.Namer }

func newNamers(day, scope string, expected int) namers {
	return namers{
		entries:  memory.NewNamer(idPrefix(day), scope, expected),
		headings: memory.NewNamer(idPrefix(day), scope+"#", 0),
	}
}

// readerFor returns the reader of a daily log that has about this many entries.
func readerFor(file, name, source string, expected int) *logReader {
	day, _ := DayOf(file)
	log := Log{File: file, Day: day, Text: source, Entries: make([]memory.Entry, 0, expected)}
	r := newLogReader(log, newNamers(day, idScope(name), expected))
	r.unusual = !model.StartsWithDate(path.Base(file))
	return r
}

func newLogReader(log Log, names namers) *logReader {
	log.From = memory.FromLog
	return &logReader{Log: log, lines: mdscan.LineCounter{Text: log.Text}, names: names}
}

type logReader struct {
	Log
	lines mdscan.LineCounter
	names namers
	// unusual is true of every entry of the file; isDump means that the file opens as a session does.
	unusual, isDump bool
	outline         blocks.Outline
	heading         string
	sectionLine     int
	previous        blocks.Block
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

func (r *logReader) readAll(parsed []blocks.Block) Log {
	first := slices.IndexFunc(parsed, func(b blocks.Block) bool { return b.Kind != blocks.FrontMatter })
	r.isDump = first >= 0 && blocks.OpensTranscript(parsed[first].Title)
	for len(parsed) > 0 {
		parsed = parsed[r.read(parsed):]
	}
	return r.finish()
}

// finish folds the noise, which is only known once each turn is whole.
func (r *logReader) finish() Log {
	folds := len(r.Folds)
	r.Entries = slices.DeleteFunc(r.Entries, func(e memory.Entry) bool {
		if !isNoise(e) {
			return false
		}
		r.Folds = append(r.Folds, memory.Fold{Label: "noise", Line: e.Line, EndLine: e.EndLine, Text: e.Raw})
		return true
	})
	if len(r.Folds) > folds {
		slices.SortStableFunc(r.Folds, func(a, b memory.Fold) int { return a.Line - b.Line })
	}
	return r.Log
}

// read takes the next heading, fold or entry, and returns how many blocks it had.
func (r *logReader) read(parsed []blocks.Block) int {
	b := parsed[0]
	raw := r.Text[b.Start:b.End]
	// A bold line heads its list, not the prose that follows that.
	if b.Kind == blocks.Prose && r.previous.IsItem() && r.nearestHeading().Kind == blocks.Label && r.isCarried() {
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
		return r.readTurn(parsed)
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
	case standsAlone(parsed):
		e := r.entry(memory.KindHeading, b.Title, b.Start, b.End)
		e.Heading = r.outline[:len(r.outline)-1].Path()
		e.ID = r.names.headings.Name(e.Heading, e.Text)
		e.Unusual = true
		r.Entries = append(r.Entries, e)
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

// isCarried reports whether an entry has been read under the present heading.
func (r *logReader) isCarried() bool {
	return len(r.Entries) > 0 && r.Entries[len(r.Entries)-1].Heading == r.heading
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
	e := withoutOrigin(r.entry(kind, text, start, end))
	e.ID = r.names.entries.Name(r.heading, text)
	r.Entries = append(r.Entries, e)
}

// entry returns an entry at the place being read, with no id yet.
func (r *logReader) entry(kind memory.Kind, text string, start, end int) memory.Entry {
	line := r.lines.Line(start)
	return memory.Entry{
		From: r.From, Day: r.Day, File: r.File,
		Line: line, EndLine: line + strings.Count(r.lines.Text[start:end], "\n"),
		Heading: r.heading, Text: text, Raw: r.Text[start:end],
		Speaker: r.speaker, Kind: kind, SectionLine: r.sectionLine, Unusual: r.unusual,
	}
}

func (r *logReader) fold(label string, start, end int) {
	line := r.lines.Line(start)
	endLine := r.lines.Line(end)
	// An empty turn stays apart, since it may prove to be the start of a long one.
	joins := r.previous.Kind != blocks.Turn
	if n := len(r.Folds); joins && n > 0 && r.Folds[n-1].Label == label && r.Folds[n-1].EndLine == line-1 {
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
		if !isText || !follows || language.AsksToRemember(raw) ||
			blocks.StandsAlone(raw[len(mdscan.ListMarker(raw)):]) {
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
