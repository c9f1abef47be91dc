package logs

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/redact"
)

const saveAsUTF8 = "open it in the encoding that it was written in, and save it as UTF-8"

// ErrGarbled means that a text has lost characters, and that no log is to blame.
var ErrGarbled = model.Errorf("the text has bytes that are not UTF-8, or the mark (U+FFFD) left where such bytes were lost").
	WithHint("type those characters again, in a terminal or editor that is set to UTF-8")

// lostCharacter matches a byte that is not UTF-8, as it is or as JSON or the screen has left it.
var lostCharacter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x{FFFD}|‹x[0-9A-F]{2}›`) })

// isWide is true of a line of UTF-16 that is read as UTF-8: its letters come with zero bytes.
func isWide(line string) bool { return strings.Count(line, "\x00") > 1 }

func isGarbled(line string) bool { return !utf8.ValidString(line) || isWide(line) }

func IsPlainUTF8(content []byte) bool { return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 }

func IsASCII(r rune) bool { return r < utf8.RuneSelf }

func IsUTF16(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff"))
}

// decoded is model.Text for a log to which programs have appended in more than one encoding.
func decoded(content []byte) string {
	text := model.Text(content)
	if last := mdscan.LineStart(text, len(text)); endsNarrow(content, text[last:]) {
		text = text[:last] + "- \xff" + text[last:] // an entry of its own, and no longer valid
	}
	if strings.Contains(text, "\x00") { // the other half of a wide line end belongs to no line
		text = strings.NewReplacer("\r\x00\n\x00", "\n", "\r\x00\n", "\n", "\n\x00", "\n").Replace(text)
	}
	return text
}

// endsNarrow is true of a file that Windows began as UTF-16, and that ends in a line end of one byte.
// In UTF-16 itself only the letters of two scripts end in that byte.
func endsNarrow(content []byte, lastLine string) bool {
	if !bytes.HasPrefix(content, []byte("\xff\xfe")) || !bytes.HasSuffix(content, []byte("\n")) {
		return false
	}
	letters := []rune(lastLine)
	return len(letters) > 1 && !unicode.In(letters[len(letters)-2], unicode.Gurmukhi, unicode.Gujarati, unicode.Space)
}

// logBlocks is parseBlocks for a log, in which lines of UTF-16 never continue an entry that can be read.
func logBlocks(source string) []blocks.Block {
	if !strings.Contains(source, "\x00") {
		return blocks.Parse(source, true)
	}
	var parsed []blocks.Block
	start := 0
	cut := func(end int) {
		for _, b := range blocks.Parse(source[start:end], true) {
			b.Start += start
			b.End += start
			parsed = append(parsed, b)
		}
		start = end
	}
	wide := false
	for at, line := range mdscan.LinesFrom(source, 0) {
		if line != "" && isWide(line) != wide {
			cut(at)
			wide = !wide
		}
	}
	cut(len(source))
	return parsed
}

// EncodingProblems names the first line of a file's text that is not UTF-8, if there is one.
func EncodingProblems(file, text string) []model.Problem {
	if !isGarbled(text) {
		return nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if isGarbled(line) {
			return []model.Problem{notUTF8(file, number, line)}
		}
	}
	return nil
}

func notUTF8(file string, number int, line string) model.Problem {
	problem := model.Problem{File: file, Line: number, Message: "is not UTF-8, so it reads garbled", Fix: saveAsUTF8}
	if isWide(line) {
		problem.Message = "is not UTF-8 text: it has zero bytes, as UTF-16 and binary data do"
		problem.Fix = "write those lines again as UTF-8, or delete them"
	}
	return problem
}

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
func DamageOf(workspace string, sources []model.Source) Damage {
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
		log := ParseAmongCopies(workspace, file, content)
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

func beyondASCII(text string) []string { return strings.FieldsFunc(text, IsASCII) }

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
