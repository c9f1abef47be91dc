package logbook

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"familiar/memory/language"
	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// maxNoteBytes is a long paragraph.
const maxNoteBytes = 8 << 10

// Book appends to the logs of one workspace. It is safe for concurrent use.
type Book struct {
	store     *store.Store
	configDir string
	// appending is held from reading a log to the end of the write.
	appending sync.Mutex
	watch     watch
}

// New returns the book of an open workspace. configDir holds the person's settings, if there are any.
func New(s *store.Store, configDir string) *Book { return &Book{store: s, configDir: configDir} }

// Remember appends one note to today's log, unless that has it already.
func (b *Book) Remember(p wire.RememberParams) (wire.Remembered, error) {
	if len(p.Text) > maxNoteBytes {
		return wire.Remembered{}, model.Errorf("the note has %d bytes, and the limit is %d", len(p.Text), maxNoteBytes).
			WithHint("give one fact at a time")
	}
	view := b.store.View()
	masker := view.Secrets.Current()
	note := plainNote(masker, p.Text)
	if note == "" {
		return wire.Remembered{}, model.Errorf("the note has no words").WithHint("say what a later session should know")
	}
	from := b.watch.originOf(p, view.Now)
	at, err := b.append(view, []string{note}, maskedOrigin(masker, from))
	if err != nil {
		return wire.Remembered{}, err
	}
	b.watch.noted(from.Session)
	message := fmt.Sprintf("Noted in %s, line %d. Your person chooses what goes from there into %s.",
		at.file, at.line, view.Policy.MemoryFile)
	return wire.Remembered{File: at.file, Line: at.line, Message: message}, nil
}

// plainNote returns text masked and on one line, without the bullet and the request that the log's line
// has anyway. It is empty if there are no words.
func plainNote(masker redact.Masker, text string) string {
	// Masking goes first, since line ends give some secrets away, and again, since joining makes others.
	text = masker.Mask(model.UnixLines(strings.ToValidUTF8(text, string(unicode.ReplacementChar))))
	text = masker.Safe(words.OneLine(strings.TrimPrefix(text, mdscan.ByteOrderMark)))
	// A number can be part of the fact, as in "3. Mai ist frei".
	if marker := mdscan.ListMarker(text); !strings.ContainsFunc(marker, unicode.IsDigit) {
		text = text[len(marker):]
	}
	text = text[len(language.LeadingRequest().FindString(text)):]
	if !strings.ContainsFunc(text, mdscan.IsWordRune) {
		return ""
	}
	return text
}

// maskedOrigin makes an origin fit for the log, with the project in place of a folder inside it.
func maskedOrigin(masker redact.Masker, from logs.Origin) logs.Origin {
	if filepath.IsAbs(from.Project) {
		from.Project = model.ProjectOf(from.Project)
	}
	return logs.Origin{
		Project: masker.SafeLine(store.Excerpt(from.Project, store.MaxListedCall)),
		Harness: masker.SafeLine(store.Excerpt(from.Harness, store.MaxLabel)),
		Session: masker.SafeLine(store.Excerpt(from.Session, store.MaxLabel)),
	}
}
