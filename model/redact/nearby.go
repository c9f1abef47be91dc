package redact

import (
	"strings"

	"familiar/model/mdscan"
)

// reach is how many bytes may stand between a label and its value.
const reach = 96

// shortestValue is that of a PIN.
const shortestValue = 4

// tie is how closely a value is joined to its label. The looser it is, the more the value must look like a secret.
type tie int

const (
	// tieLoose is a value somewhere after its label, in the same sentence.
	tieLoose tie = iota
	// tieLinked has words between, and then a colon, an "is" or a quote.
	tieLinked
	// tieDirect has nothing between but punctuation.
	tieDirect
)

// appendNearby appends the values that follow a label in a line, which starts at offset in its text.
func appendNearby(spans []Span, line string, offset int) []Span {
	found, end := nextLabel(line, 0)
	for found.kind != labelNone {
		next, nextEnd := nextLabel(line, end)
		until := end + reach
		// The same label again gets its own turn, so a row of them is read once.
		if next.kind == found.kind && next.terse == found.terse {
			until = min(until, nextEnd)
		}
		if span := valueAfter(line, Span{end, until}, found, false); span.End > 0 {
			spans = append(spans, Span{offset + span.Start, offset + span.End})
			if nextEnd <= span.End {
				next, nextEnd = nextLabel(line, span.End)
			}
		}
		found = next
		end = nextEnd
	}
	return spans
}

// valueAfter finds a value that starts within a range, whose label ends just before that or stands above the line.
func valueAfter(line string, within Span, l label, above bool) Span {
	from := within.Start
	for i := from; i < min(len(line), within.End); i++ {
		if !startsValue(line, i, from) {
			continue
		}
		gap := line[from:i]
		if strings.HasPrefix(line[i-min(i, 1):], Redacted) || endsThought(gap) {
			break
		}
		c := candidateAt(line, i)
		if len(c.value) < shortestValue && !l.terse {
			continue
		}
		c.tie = tieOf(gap, c.quoted)
		c.afterName = followsName(gap, c.value)
		if above && gap == "" {
			c.tie = tieLinked
			if c.last {
				c.tie = tieDirect
			}
		}
		c.assigned = !above && strings.ContainsAny(gap, ":=：")
		if l.terse && (c.tie != tieDirect || !above && !strings.ContainsAny(gap, ":=：|")) {
			break
		}
		if groups := letterGroups(line, i); groups.End > 0 && l.kind == labelPassword && c.tie != tieLoose {
			return groups
		}
		if c.fits(l) && !namesSomethingElse(gap) && (!above || c.tie != tieLoose) {
			if len(c.value) == maxSample {
				c.end = runEnd(line, c.end, isValueByte)
			}
			return Span{i, c.end}
		}
		// Nothing inside an address or a path is a value, but "name/password" is no path.
		if slashes := strings.Count(c.value, "/"); slashes > 1 || slashes == 1 && l.kind < labelLogin {
			i = c.end
		}
	}
	return Span{}
}

// startsValue reports whether line[i] is the first byte of a word that could be a value.
func startsValue(line string, i, from int) bool {
	if !isValueByte(line[i]) || strings.IndexByte("([{*:=>|,;)]}", line[i]) >= 0 {
		return false
	}
	if i == 0 || !isValueByte(line[i-1]) {
		return true
	}
	return i > from && strings.IndexByte("([*:=>|,;/", line[i-1]) >= 0
}

// endsThought reports whether a gap runs into another sentence, or another cell than the next.
func endsThought(gap string) bool {
	for _, end := range [...]string{". ", "。", "==", "•", "! ", "? ", "; ", "；"} {
		if strings.Contains(gap, end) {
			return true
		}
	}
	return strings.Count(gap, "|") > 1
}

func tieOf(gap string, quoted bool) tie {
	lead := gap[len(strings.TrimRightFunc(gap, func(r rune) bool { return !mdscan.IsWordRune(r) })):]
	words := strings.TrimSpace(gap[:len(gap)-len(lead)])
	separated := strings.ContainsAny(lead, ":=：→⇒|—–") || strings.Contains(lead, "- ") || strings.Contains(lead, "->")
	switch {
	case strings.ContainsAny(gap, ",，、") && !separated:
		return tieLoose
	case words == "" && (separated || quoted):
		return tieDirect
	case separated || quoted || endsInCopula(words) || words == "" && strings.TrimSpace(lead) == "":
		return tieLinked
	}
	return tieLoose
}

func endsInCopula(words string) bool {
	for _, copula := range [...]string{"是", "为", "為", "成", "は", "を", "が", "는", "은"} {
		if strings.HasSuffix(words, copula) {
			return true
		}
	}
	return endsInWord(words, "is", "was", "now", "to", "ist", "lautet", "auf",
		"es", "é", "est", "это", "теперь", "на")
}

// namesSomethingElse reports whether the word right before a value says that it is no secret.
func namesSomethingElse(gap string) bool {
	return endsInWord(gap, "id", "ids", "uuid", "hash", "sha", "sha256", "commit", "fingerprint", "address", "contract",
		"mint", "folder", "file", "path", "url", "host", "port", "model", "version", "name", "user", "username",
		"login", "email", "ticket", "issue", "branch", "session", "job", "cron", "project", "item", "type",
		"public", "pública", "publique", "логин", "benutzer", "usuario", "usuário")
}

// followsName reports whether a value stands as in "admin / value", and not as the last part of a path.
func followsName(gap, value string) bool {
	if strings.HasSuffix(gap, "/") && !endsInWord(gap, "root", "admin") && !isStrong(value) {
		return false
	}
	name, slashed := strings.CutSuffix(strings.TrimRight(gap, " `*"), "/")
	name = strings.TrimRight(name, " `*")
	return slashed && name != "" && isAlnum(name[len(name)-1])
}

// letterGroupsLength is that of an app password.
const letterGroupsLength = len("abcd efgh ijkl mnop")

// startsLetterGroups reports whether text starts like an app password: four groups of four letters.
func startsLetterGroups(text string) bool {
	if len(text) < letterGroupsLength || len(text) > letterGroupsLength && isAlnum(text[letterGroupsLength]) {
		return false
	}
	for i := range letterGroupsLength {
		if i%5 == 4 && text[i] != ' ' || i%5 < 4 && !isLower(text[i]) {
			return false
		}
	}
	return !strings.HasPrefix(text, "xxxx") && !hasCommonWord(text[:letterGroupsLength])
}

// letterGroups finds an app password. Its groups must spell no words, unless the line says that it is one.
func letterGroups(line string, start int) Span {
	if !startsLetterGroups(line[start:]) {
		return Span{}
	}
	end := start + letterGroupsLength
	lower := strings.ToLower(line[max(start-reach, 0):start])
	announced := strings.Contains(lower, "app") && strings.Trim(line[end:], "`*\". \r\n") == "" && !endsInCopula(lower)
	if !announced && !isGibberish(line[start:end]) {
		return Span{}
	}
	return Span{start, end}
}

func hasCommonWord(groups string) bool {
	const commonWords = "that this with will must from when have been were they them your kept sent"
	for group := range strings.FieldsSeq(groups) {
		if strings.Contains(commonWords, group) {
			return true
		}
	}
	return false
}
