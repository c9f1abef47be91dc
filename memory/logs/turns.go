package logs

import (
	"slices"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/model/mdscan"
)

// readTurn takes a turn with all that its speaker went on to write under headings, as one entry.
// That has the id of its first part, and the ids of the others lead to it.
func (r *logReader) readTurn(parsed []blocks.Block) int {
	raw := r.Text[parsed[0].Start:parsed[0].End]
	// The headings inside one answer say nothing of the next turn.
	if !r.Transcript || blocks.OpensTranscript(r.heading) {
		r.talk.heading = r.heading
		r.talk.line = r.sectionLine
	}
	r.Transcript = true
	r.speaker = blocks.SpeakerOf(raw)
	r.heading = r.talk.heading
	r.sectionLine = r.talk.line
	count := r.turnLength(parsed)
	start := parsed[0].Start
	whole := r.entry(memory.KindTurn, "", start, parsed[count-1].End)
	entries := len(r.Entries)
	folds := len(r.Folds)
	r.add(memory.KindTurn, blocks.Spoken(raw), start, parsed[0].End)
	for rest := parsed[1:count]; len(rest) > 0; {
		rest = rest[r.read(rest):]
	}
	if parts := r.Entries[entries:]; count > 1 && len(parts) > 0 {
		isBody := func(e memory.Entry) bool { return e.Kind != memory.KindHeading }
		named := parts[max(slices.IndexFunc(parts, isBody), 0)]
		whole.ID = named.ID
		whole.Unusual = named.Unusual
		whole.Text = blocks.Spoken(whole.Raw)
		for _, part := range parts {
			r.Parts = append(r.Parts, memory.Part{ID: part.ID, Whole: whole.ID})
		}
		r.Entries = append(r.Entries[:entries], whole)
		r.Folds = r.Folds[:folds]
	}
	return count
}

// turnLength returns how many blocks the turn that is the first of them has. A turn lasts until the
// next. Nothing marks the end of a session's last, so notes that may have been added later stay apart.
func (r *logReader) turnLength(parsed []blocks.Block) int {
	end := 1
	for ; end < len(parsed); end++ {
		b := parsed[end]
		if b.Kind == blocks.Turn {
			return end
		}
		if b.Kind == blocks.Machine || b.Kind == blocks.Heading && blocks.OpensTranscript(b.Title) {
			break
		}
	}
	if !r.isDump || r.speaker != blocks.SpeakerAssistant {
		return 1
	}
	count := 1
	for i, b := range parsed[1:end] {
		isNote := b.Kind == blocks.Heading && (b.Level == 1 || mdscan.ContainsShape(b.Title, "0:00"))
		if isNote || language.AsksToRemember(r.Text[b.Start:b.End]) {
			break
		}
		if !b.IsHeading() {
			count = i + 2
		}
	}
	return count
}
