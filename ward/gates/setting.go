package gates

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"familiar/model/wordlist"
	"familiar/ward/gates/identity"
)

// Digits are a value only where something shows that they measure or count. Digits that name a
// host, a telephone or an account decide where things go, so in doubt they are wording.

const (
	// maxValueLine bounds the work on one line; a longer one is all wording.
	maxValueLine = 2000
	// maxPlainDigits is the longest number that counts under a label that does not say what it is.
	maxPlainDigits = 4

	numberPattern = `(?:[0-9]{1,3}(?:[,_][0-9]{3}){1,3}|[0-9]{1,9})(?:\.[0-9]{1,6})?`
	periodPattern = `(?:(?:milli)?second|minute|hour|day|week|month|year)s?`
	unitPattern   = `(?:` + periodPattern + `|ms|s|secs?|m|mins?|h|hrs?|d|w|times?|x|%|percent` +
		`|[kmgt]i?b|k|bytes?` +
		`|mm|cm|km|px|°[cf]?|sekunden?|minuten|stunden?|tagen?|tage?|wochen?|segundos?|minutos?|horas?` +
		`|d[ií]as?|semanas?|secondes?|heures?|jours?|semaines?|секунд[уы]?|минут[уы]?|мин|час(?:а|ов)?` +
		`|день|дня|дней|раза?|秒|分[钟鐘]?|小[时時]|時間|天|次|回|초|분|시간)`
	clockPattern  = `(?:(?:[01]?[0-9]|2[0-4]):[0-5][0-9](?: ?[ap]m)?|1?[0-9] ?[ap]m)`
	amountPattern = numberPattern + ` ?` + unitPattern
	// measurePattern says what it measures, and so is a value in a sentence too.
	measurePattern = `(?:(?:[0-9]{1,2}[-–])?` + amountPattern + `(?: ?` + amountPattern + `){0,2}` +
		`|` + clockPattern + `(?:[-–]` + clockPattern + `)?|[$€£¥]` + numberPattern + `)`
	switchPattern = `true|false|yes|no|on|off|enabled?|disabled?|hourly|daily|weekly|monthly` +
		`|ja|nein|an|aus|oui|non|s[ií]|sim|não|да|нет|вкл|выкл|是|否|开启?|关闭?|オン|オフ`

	// countingLabels show that a number counts something, and namingLabels that it picks something out.
	countingLabels = `max maximum min minimum limit count size length timeout interval delay retries retry
		attempts tries budget tokens chars threshold ttl per every seconds minutes hours days ms`
	namingLabels = `id ids uid gid pid port ports phone telephone tel mobile cell fax sms call dial text ext
		extension number no nr account acct iban card pin code zip postcode address addr ip host server node
		url path chat channel group room user login owner recipient contact to issue pr ticket version model
		mode umask chmod permissions key token password telefon telefono téléphone puerto porta konto cuenta
		compte телефон порт номер счет`
	namingSigns = `号 號 电话 電話 端口 地址 ポート 번호 포트`
	// commandLabels introduce a command, all of which is wording.
	commandLabels = `command cmd run exec execute script shell cron`
	// countingWords come before a count in a sentence.
	countingWords = `most least than last latest first top every keep max maximum min minimum about within`
)

type valuePatterns struct {
	// candidate finds what may be a value; its groups are a measure, a number and a period of time.
	candidate *regexp.Regexp
	// label matches what comes before the value of a setting; its groups are the label and the sign.
	label *regexp.Regexp
	// closing matches what may follow a whole value, and counted what may follow a count.
	closing, counted *regexp.Regexp
	// shell finds a flag or an operator.
	shell *regexp.Regexp
}

var patterns = sync.OnceValue(func() valuePatterns {
	const closing = `["'*\x60]*(?:$|[,;.](?:$| +[^ 0-9]|")|[，。；]| *[|}]| +(?:[(#]|//|<!--|[-–—] +\pL))`
	candidate := regexp.MustCompile(
		`(?i)(` + measurePattern + `)|(-?` + numberPattern + `)|(` + periodPattern + `)|` + switchPattern)
	candidate.Longest()
	return valuePatterns{
		candidate: candidate,
		label:     regexp.MustCompile(`([^,;{|:=]*\pL[^,;{|:=]*)(:\**[ \t]|":|：|=)[ \t"'*\x60]*$`),
		closing:   regexp.MustCompile(`^` + closing),
		counted:   regexp.MustCompile(`^ [\p{Ll}\p{Lo}]+` + closing),
		shell:     regexp.MustCompile(`[\pL\pN"'] +--?[A-Za-z]|&&|\$[({A-Za-z]|\bsudo |(?:^|\s)\.{0,2}/\S+ +$`),
	}
})

func (l line) sameButForValues(other line) bool {
	return max(len(l.text), len(other.text)) <= maxValueLine && slices.Equal(l.wording(), other.wording())
}

// wording returns the line's indentation, and then the text around its values.
func (l line) wording() []string {
	pieces := []string{l.text[:len(l.text)-len(strings.TrimLeft(l.text, " \t"))]}
	from := 0
	for _, at := range patterns().candidate.FindAllStringSubmatchIndex(l.text, -1) {
		c := candidate{line: l, before: l.text[:at[0]], text: l.text[at[0]:at[1]], after: l.text[at[1]:]}
		if c.isValue(shapeOf(at)) {
			pieces = append(pieces, squeeze(l.text[from:at[0]]))
			from = at[1]
		}
	}
	return append(pieces, squeeze(l.text[from:]))
}

// squeeze evens out the padding that keeps a table's columns in line.
func squeeze(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\t' }), " ")
}

// candidate is a piece of a line that has the shape of a value.
type candidate struct {
	line                line
	before, text, after string
}

// shape is the kind of value that a candidate looks like.
type shape int

const (
	shapeMeasure shape = iota + 1 // "30 min", "9:30", "$5"
	shapeNumber                   // "12"
	shapePeriod                   // "week"
	shapeSwitch                   // "off", "daily"
)

// shapeOf reads a match of the candidate pattern, whose groups are numbered as the shapes are.
func shapeOf(match []int) shape {
	for _, s := range []shape{shapeMeasure, shapeNumber, shapePeriod} {
		if match[2*s] >= 0 {
			return s
		}
	}
	return shapeSwitch
}

func (c candidate) isValue(s shape) bool {
	if !c.standsAlone(s) || c.inCommand() {
		return false
	}
	label, labelled := c.label()
	whole := labelled && patterns().closing.MatchString(c.after)
	switch s {
	case shapeMeasure:
		return whole || !c.line.code
	case shapePeriod:
		return !c.line.code && c.follows("every")
	case shapeSwitch:
		return whole
	default:
		if labelled {
			return c.countsUnder(label, whole)
		}
		counts := c.follows(countingWords) || strings.HasSuffix(c.before, "up to ")
		return counts && c.short() && !c.line.code && c.beforeWord()
	}
}

// countsUnder reports whether a bare number counts something, going by its label.
// Whole means that the number is all of the setting's value.
func (c candidate) countsUnder(label []string, whole bool) bool {
	phrase := strings.Join(label, " ")
	if wordlist.AnyAmong(label, countingLabels) || strings.Contains(phrase, "number of") {
		return whole || c.beforeWord()
	}
	names := wordlist.AnyAmong(label, namingLabels) ||
		wordlist.ContainsAny(phrase, strings.Fields(namingSigns)...)
	return c.short() && !names && (whole || patterns().counted.MatchString(c.after))
}

// standsAlone reports whether it is no part of a name, a path or an address.
func (c candidate) standsAlone(s shape) bool {
	// Chinese and Japanese put no spaces around a measure.
	unspaced := func(r rune) bool {
		return s == shapeMeasure && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	word := c.before[strings.LastIndexAny(c.before, " \t")+1:]
	previous, _ := utf8.DecodeLastRuneInString(" " + c.before)
	opens := strings.ContainsRune(" \t(（|*`\"'=：，", previous) ||
		strings.HasSuffix(word, `":`) || unspaced(previous)

	rest := strings.TrimLeft(c.after, ".,;:!?)*`\"'")
	next, _ := utf8.DecodeRuneInString(rest + " ")
	closes := strings.ContainsRune(" \t|}）。，；", next) ||
		strings.HasPrefix(c.after, `,"`) || unspaced(next)
	return opens && closes && !strings.ContainsAny(word, `/\@?`)
}

// inCommand reports whether it is an argument of a command, where a number can mean anything.
func (c candidate) inCommand() bool {
	// Backticks around the value alone are only emphasis.
	wrapped := strings.HasSuffix(c.before, "`") && strings.HasPrefix(c.after, "`")
	if strings.Count(c.before, "`")%2 == 1 && !wrapped {
		return true
	}
	heading, rest, _ := strings.Cut(c.before, ":")
	words := labelWords(heading)
	if len(words) > 0 && wordlist.AmongFold(words[len(words)-1], commandLabels) {
		if strings.ContainsFunc(rest, unicode.IsLetter) {
			return true
		}
	}
	return patterns().shell.MatchString(c.before)
}

// label returns the words that name the setting, or the table cell, that the candidate starts.
func (c candidate) label() (words []string, ok bool) {
	if c.line.header != "" && strings.HasSuffix(strings.TrimRight(c.before, " *`"), "|") {
		cells := strings.Split(c.before, "|")
		if columns := strings.Split(c.line.header, "|"); len(cells) <= len(columns) {
			return labelWords(cells[1] + " " + columns[len(cells)-1]), true
		}
	}
	found := patterns().label.FindStringSubmatch(c.before[strings.LastIndexAny(c.before, ",;{|")+1:])
	if found == nil {
		return nil, false
	}
	// In code, and before an equals sign, more than one word is a command with its arguments.
	key := strings.Trim(found[1], " \t-*+")
	if (c.line.code || found[2] == "=") && strings.Contains(key, " ") && !strings.HasPrefix(key, `"`) {
		return nil, false
	}
	return labelWords(key), true
}

// labelWords also parts the words of camelCase.
func labelWords(label string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range label {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return identity.Words(spaced.String())
}

// follows reports whether the word before it is in the list.
func (c candidate) follows(list string) bool {
	words := strings.Fields(c.before)
	return len(words) > 0 && wordlist.AmongFold(words[len(words)-1], list)
}

func (c candidate) beforeWord() bool {
	rest, spaced := strings.CutPrefix(c.after, " ")
	next, _ := utf8.DecodeRuneInString(rest)
	return spaced && unicode.IsLetter(next)
}

// short reports whether a number is too short, and too plain, to be an account or a telephone.
func (c candidate) short() bool {
	digits := strings.NewReplacer("-", "", ",", "", "_", "", ".", "").Replace(c.text)
	padded := len(c.text) > 1 && c.text[0] == '0' && c.text[1] != '.'
	return len(digits) <= maxPlainDigits && !padded
}
