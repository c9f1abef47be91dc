package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	clock = `~?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?`
	zone  = `(?: ?\(?(?:UTC|GMT|MSK|[A-Z]{1,3}[SDE]?T|Z)\b(?:[+-]\d\d?(?::?\d\d)?)?\)?)?`
	stamp = clock + `(?: ?[-–] ?` + clock + `)?` + zone
)

var (
	headingStamp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d{4}-\d\d-\d\d|` + stamp)
	})
	// leadingStamp is a time that says when a line was written, not one that the line is about.
	leadingStamp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\[[^\]\n]{0,40}\d:\d\d[^\]\n]{0,20}\]|\*\*` + stamp + `:?\*\*|` + stamp + `)(?:\s*[-–—:|]\s+|\s+)`)
	})
	leadingRequest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\*\*)?(?:remember(?: this)?|note to self|记住|запомни(?:ть)?)(?:\*\*)?(?:[:：]| that )(?:\*\*)?\s*`)
	})
)

// Draft returns the text to offer for promotion: of one entry, a whole section
// or several merged. It carries their headings, without which a short bullet says little.
func Draft(entries ...Entry) string {
	var groups []string
	var opening string
	for len(entries) > 0 {
		subject := subjectOf(entries[0])
		var parts []string
		seen := map[string]bool{}
		for ; len(entries) > 0 && subjectOf(entries[0]) == subject; entries = entries[1:] {
			if part := draftOf(entries[0]); !seen[part] {
				parts, seen[part] = append(parts, part), true
			}
		}
		if len(groups) == 0 {
			opening, _, _ = strings.Cut(subject, ", ")
		} else {
			subject = strings.TrimPrefix(subject, opening+", ") // said once is enough
		}
		groups = append(groups, withSubject(subject, joinParts(parts)))
	}
	return joinParts(groups)
}

func withSubject(subject, text string) string {
	switch first := firstLine(text); {
	case subject == "" || strings.Contains(" "+words(first)+" ", " "+words(subject)+" "):
		return text
	case listMarker(first) != "" || fenceOf(first) != "":
		return subject + ":\n" + text
	case strings.HasPrefix(first, "|"):
		return subject + ":\n\n" + text
	}
	return subject + ": " + text
}

// joinParts runs single lines together, and stacks anything longer.
func joinParts(parts []string) string {
	if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, "\n") }) {
		return strings.Join(parts, "\n\n")
	}
	var joined strings.Builder
	for i, part := range parts {
		joined.WriteString(part)
		switch {
		case i == len(parts)-1:
		case endsInColon(part) || strings.TrimRight(part, ".!?。！？;") != part:
			joined.WriteString(" ")
		default:
			joined.WriteString("; ")
		}
	}
	return joined.String()
}

// subjectOf returns the nearest two headings that name a subject.
func subjectOf(e Entry) string {
	if e.Kind == KindTurn || asksToRemember(e.Text) {
		return ""
	}
	var subjects []string
	for title := range strings.SplitSeq(e.Heading, headingSeparator) {
		if title = topic(title); title != "" && !isGeneralHeading(title) {
			subjects = append(subjects, title)
		}
	}
	return strings.Join(subjects[max(len(subjects)-2, 0):], ", ")
}

// topic returns a heading without its date, time, number and ornaments.
func topic(title string) string {
	title = oneLine(strings.NewReplacer("()", "", "（）", "", "[]", "", "( )", "").Replace(headingStamp().ReplaceAllString(title, "")))
	title = strings.TrimFunc(title, func(r rune) bool {
		return !isWordRune(r) && !strings.ContainsRune("()（）[]\"“”«»「」`+#%\ufffd", r) && (!unicode.IsMark(r) || r == 0xFE0F || r == 0x20E3)
	})
	if !strings.ContainsFunc(title, unicode.IsLetter) {
		return ""
	}
	return title[len(listMarker(title)):]
}

// draftOf puts an entry on one line, unless it has a form that would not survive that.
func draftOf(e Entry) string {
	text := strings.TrimSpace(withoutComments(e.Text))
	if e.Kind == KindTask {
		text = text[min(len(text), len("[ ] ")):]
	}
	for _, lead := range []*regexp.Regexp{leadingStamp(), leadingRequest()} {
		if rest := text[len(lead.FindString(text)):]; rest != "" {
			text = rest
		}
	}
	if e.Kind == KindSteps || e.Kind == KindTable || e.Kind == KindCode || strings.Contains(text, "```") || strings.Contains(text, "~~~") || strings.Contains(text, "\n|") {
		return text
	}
	var parts []string
	fresh := true
	for _, line := range linesFrom(text, 0) {
		marker := listMarker(line)
		switch line = strings.TrimSpace(line[len(marker):]); {
		case line == "":
			fresh = true
			continue
		case isBoldLine(line):
			parts = append(parts, plainTitle(line)+":")
		case fresh || marker != "" || strings.HasPrefix(line, "**"):
			parts = append(parts, line)
		default:
			parts[len(parts)-1] += " " + line
		}
		fresh = false
	}
	if len(parts) == 1 {
		return strings.TrimSuffix(parts[0], ":")
	}
	return joinParts(parts)
}
