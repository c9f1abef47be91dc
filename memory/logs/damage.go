package logs

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"familiar/memory"
	"familiar/model"
	"familiar/model/redact"
)

// ErrGarbled means that a text has lost characters, and that no log is to blame.
var ErrGarbled = model.Errorf("the text has bytes that are not UTF-8, or the mark (U+FFFD) left where such bytes were lost").
	WithHint("type those characters again, in a terminal or editor that is set to UTF-8")

// lostCharacter matches a byte that is not UTF-8, as it is or as JSON or the screen has left it.
var lostCharacter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x{FFFD}|‹x[0-9A-F]{2}›`) })

// Damage is what is wrong with the encoding of a promotion's sources.
type Damage struct {
	// first is the first line among them that is not UTF-8.
	first *model.Problem
	// misread holds their pieces that pass for UTF-8, but were not written as that.
	misread []string
	// quotesMark means that a source is sound and has U+FFFD in it, which a promotion may then repeat.
	quotesMark bool
}

// DamageOf looks at the logs of these sources. A source that is gone has none.
func DamageOf(workspace string, sources []model.Citation) Damage {
	var d Damage
	wanted := map[string]bool{}
	var files []string
	for _, source := range sources {
		wanted[source.ID] = true
		if _, isLog := DayOf(source.File); isLog && !slices.Contains(files, source.File) {
			files = append(files, source.File)
		}
	}
	for _, file := range files {
		content, err := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
		if err != nil || IsPlainUTF8(content) && !bytes.ContainsRune(content, utf8.RuneError) {
			continue
		}
		log := ParseInFolder(workspace, file, content)
		foreign := isMostlyGarbled(log.Text)
		for _, e := range log.Entries {
			if wanted[e.ID] {
				d.add(e, log, foreign)
			}
		}
	}
	return d
}

// isMostlyGarbled is true of a file that is in another encoding throughout. A line of it is UTF-8 only by chance.
func isMostlyGarbled(text string) bool {
	lead := 0
	for line := range strings.Lines(text) {
		switch {
		case isWide(line):
		case !utf8.ValidString(line):
			lead++
		case len(beyondASCII(line)) > 0:
			lead--
		}
	}
	return lead > 0
}

func beyondASCII(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf })
}

func (d *Damage) add(e memory.Entry, log Log, foreign bool) {
	isDamaged := func(line string) bool { return isGarbled(line) || foreign && len(beyondASCII(line)) > 0 }
	blame := func(problem model.Problem, line string) {
		if isWide(line) {
			d.misread = append(d.misread, "\x00", redact.Visible("\x00"))
		} else if utf8.ValidString(line) {
			d.misread = append(d.misread, beyondASCII(line)...)
		}
		if d.first == nil {
			d.first = &problem
		}
	}
	for i, line := range strings.Split(e.Raw, "\n") {
		if isDamaged(line) {
			blame(notUTF8(e.File, e.Line+i, line), line)
		}
	}
	for title := range strings.SplitSeq(e.Heading, memory.HeadingSeparator) {
		if isDamaged(title) {
			above := log.Text[:max(strings.Index(log.Text, title), 0)]
			blame(notUTF8(e.File, strings.Count(above, "\n")+1, title), title)
		}
	}
	d.quotesMark = d.quotesMark || strings.Contains(e.Heading+e.Text, string(utf8.RuneError))
}

// Check refuses a text that is garbled. The person's own words for a damaged entry pass.
func (d Damage) Check(text string) error {
	lost := lostCharacter().MatchString(text)
	copied := slices.ContainsFunc(d.misread, func(piece string) bool { return strings.Contains(text, piece) })
	switch {
	case d.first != nil && (lost || copied):
		problem := *d.first
		problem.Fix += ", or promote it in your own words"
		return problem
	case lost && !d.quotesMark:
		return ErrGarbled
	}
	return nil
}
