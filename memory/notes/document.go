package notes

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/redact"
)

const (
	promotionMarker = "<!-- openclaw-memory-"
	notePrefix      = "m-"
)

// ErrNoSuchNote means that no kept file has an entry with the id.
var ErrNoSuchNote = errors.New("no such entry in memory")

// ErrNoMachineNotes means that there is nothing for ClearMachine to clear.
var ErrNoMachineNotes = errors.New("MEMORY.md holds no machine promotions")

// Document is a kept file, parsed.
type Document struct {
	// Text is the file as UTF-8, with "\n" or "\r\n" line ends.
	Text     string
	Notes    []Note
	Sections []Section
	blocks   []blocks.Block
	file     File
	wording  *wording
	// separated means Hermes's syntax, which has no sections.
	separated bool
}

// Note is one entry of a kept file.
type Note struct {
	// ID comes from the text, so it outlives a move within its file: m-9f3c1a7be2.
	ID      string `json:"id"`
	File    string `json:"file"`
	Section string `json:"section"`
	// Text is without the note's own bullet, and without a machine's scores and comments.
	Text    string      `json:"text"`
	Line    int         `json:"line"`
	EndLine int         `json:"end_line"`
	Kind    memory.Kind `json:"kind"`
	// Machine means that OpenClaw promoted it; Cites is then the log that it names.
	Machine bool   `json:"machine"`
	Cites   *Place `json:"cites,omitempty"`
	// Rows are those of its table. Each can be edited by its own id.
	Rows []Note `json:"rows,omitempty"`
	// table is the id of the note that a row is in.
	table            string
	inMachineSection bool
	// start and end bound its text; a machine's marker lines begin at markers.
	markers, start, end int
	outline             string
}

// IDs returns the id of each note.
func IDs(kept []Note) []string {
	ids := make([]string, len(kept))
	for i, note := range kept {
		ids[i] = note.ID
	}
	return ids
}

// Masked returns Text without its secrets, as Entry.Masked does.
func (n Note) Masked() string { return redact.MaskLabelled(n.Section, n.Text) }

// Place is a place in a log.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Section is a heading of a kept file, or a bold line that serves as one.
type Section struct {
	// Name is the heading, after its parent's if another has the same.
	Name string
	// Level is 1 to 6, and 7 for a bold line.
	Level, Line int
	// Machine means that OpenClaw owns it and may evict it.
	Machine bool
	// block is the index of its heading.
	block int
	// outline is the headings down to it, without the file's title.
	outline string
}

// Parse returns the sections and entries of the memory file.
func Parse(doc []byte) Document { return File{}.Parse(doc) }

func (f File) read(source string) Document {
	d := Document{Text: source, file: f, separated: f.isSeparated(source), wording: &wording{}}
	if d.separated {
		d.readEntries()
		return d
	}
	d.blocks = blocks.Parse(mdscan.WithPlainHeadings(source), false)
	d.readSections()
	lines := mdscan.LineCounter{Text: source}
	names := memory.NewNamer(notePrefix, f.scope, len(d.blocks))
	rowNames := memory.NewNamer(notePrefix, f.scope+"|", 0)
	var section Section
	sections := d.Sections
	markers := -1
	footer := d.footer()
	for i := 0; i < len(d.blocks); i++ {
		b := d.blocks[i]
		if i == footer {
			section = Section{}
		}
		switch {
		case b.IsHeading():
			section = sections[0]
			sections = sections[1:]
		case b.Kind == blocks.Comment && strings.HasPrefix(source[b.Start:], promotionMarker):
			if markers < 0 {
				markers = b.Start
			}
			continue
		case b.Kind != blocks.Rule && b.Kind != blocks.Comment && b.Kind != blocks.FrontMatter:
			count, kind := blocks.Unit(source, d.blocks[i:], false)
			i += count - 1
			n := Note{File: f.Path, Section: section.Name, Kind: kind, markers: b.Start, start: b.Start}
			n.end = d.blocks[i].End
			n.outline = section.outline
			n.inMachineSection = section.Machine
			n.Text = blocks.UnitText(model.UnixLines(source[n.start:n.end]), kind)
			if markers >= 0 {
				n.markers = markers
			}
			text, cites := withoutCitation(n.Text)
			n.Machine = markers >= 0 || section.Machine && cites != nil
			if n.Machine {
				n.Text = text
				n.Cites = cites
			}
			n.ID = names.Name(n.Section, n.Text)
			n.Line = lines.Line(n.start)
			n.EndLine = lines.Line(n.end)
			n.Rows = d.rowsOf(n, rowNames)
			d.Notes = append(d.Notes, n)
		}
		markers = -1
	}
	return d
}

func (d *Document) readSections() {
	uses := map[string]int{}
	for _, b := range d.blocks {
		if b.IsHeading() {
			uses[b.Title]++
		}
	}
	lines := mdscan.LineCounter{Text: d.Text}
	var above blocks.Outline
	for i, b := range d.blocks {
		if !b.IsHeading() {
			continue
		}
		above = above.Enter(b)
		s := Section{Name: b.Title, Level: b.Level, Line: lines.Line(b.Start), block: i}
		var titles []string
		for _, h := range above {
			s.Machine = s.Machine || isMachineSection(h.Title)
			if h.Level > 1 || len(d.Sections) > 0 && h.Start > d.blocks[d.Sections[0].block].Start {
				titles = append(titles, h.Title)
			}
		}
		s.outline = strings.Join(titles, memory.HeadingSeparator)
		if parent := len(above) - 2; parent >= 0 && above[parent].Level > 1 && (uses[b.Title] > 1 || s.Machine) {
			s.Name = above[parent].Title + memory.HeadingSeparator + b.Title
		}
		d.Sections = append(d.Sections, s)
	}
}

func isMachineSection(title string) bool {
	return mdscan.HasPrefixFold(title, "Promoted From Short-Term Memory") ||
		mdscan.HasPrefixFold(title, "Consolidated Memory (")
}

// withoutCitation takes off what OpenClaw puts after a promoted line, in either of its forms.
func withoutCitation(text string) (string, *Place) {
	text = mdscan.TrimEnd(blocks.WithoutComments(text))
	var place string
	if at := strings.LastIndex(text, " [score="); at >= 0 && strings.HasSuffix(text, "]") {
		_, place, _ = strings.Cut(text[at:len(text)-1], "source=")
		text = text[:at]
	} else if at := strings.LastIndex(text, " Source: "); at >= 0 && strings.Contains(text[at:], "#L") {
		place = strings.Replace(text[at+len(" Source: "):], "#L", ":", 1)
		text = text[:at]
	} else {
		return text, nil
	}
	file, lines, _ := strings.Cut(place, ":")
	first, _, _ := strings.Cut(lines, "-")
	line, _ := strconv.Atoi(first)
	return text, &Place{File: file, Line: line}
}

// Note returns the entry with this id or unique prefix.
func (d Document) Note(id string) (Note, error) {
	prefix := notePrefix + strings.TrimPrefix(strings.ToLower(id), notePrefix)
	var found Note
	for n := range d.all() {
		if id == "" || !strings.HasPrefix(n.ID, prefix) {
			continue
		}
		if found.ID != "" {
			return Note{}, memory.AmbiguousID(id, found.ID, n.ID)
		}
		found = n
	}
	if found.ID == "" {
		return Note{}, model.Errorf("%w: %s", ErrNoSuchNote, id).
			WithHint("its text may have changed; `familiar memory show` lists the ids")
	}
	return found, nil
}

// Find returns the entries with these ids or unique prefixes.
func (d Document) Find(ids []string) ([]Note, error) {
	whole := make(map[string]int, len(d.Notes))
	for i, n := range d.Notes {
		whole[n.ID] = i
	}
	notes := make([]Note, len(ids))
	for i, id := range ids {
		var err error
		if at, ok := whole[id]; ok {
			notes[i] = d.Notes[at]
		} else if notes[i], err = d.Note(id); err != nil {
			return nil, err
		}
	}
	return notes, nil
}

// IDs returns the set of the notes' ids.
func (d Document) IDs() map[string]bool {
	ids := make(map[string]bool, len(d.Notes))
	for _, n := range d.Notes {
		ids[n.ID] = true
	}
	return ids
}

// OnlyIn returns the notes of one version of the file whose words another version lacks.
func (f File) OnlyIn(doc, other []byte) []Note {
	kept := map[string]bool{}
	for _, note := range f.Parse(other).Notes {
		kept[note.Text] = true
	}
	return slices.DeleteFunc(f.Parse(doc).Notes, func(note Note) bool { return kept[note.Text] })
}
