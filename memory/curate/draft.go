package curate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/model/mdscan"
	"familiar/model/wordlist"
)

// Draft returns the text to offer for promotion: of one entry, a whole section
// or several merged. It carries their headings, without which a short bullet says little.
func Draft(entries ...memory.Entry) string {
	var groups []string
	var opening string
	for len(entries) > 0 {
		subject := subjectOf(entries[0])
		var parts []string
		seen := map[string]bool{}
		for ; len(entries) > 0 && subjectOf(entries[0]) == subject; entries = entries[1:] {
			if part := draftOf(entries[0]); !seen[part] {
				parts = append(parts, part)
				seen[part] = true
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
	switch first := mdscan.FirstLine(text); {
	case subject == "" || strings.Contains(" "+language.Words(first)+" ", " "+language.Words(subject)+" "):
		return text
	case mdscan.ListMarker(first) != "" || mdscan.FenceOf(first) != "":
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
		case mdscan.EndsInColon(part) || strings.TrimRight(part, ".!?。！？;") != part:
			joined.WriteString(" ")
		default:
			joined.WriteString("; ")
		}
	}
	return joined.String()
}

// subjectOf returns the nearest two headings that name a subject.
func subjectOf(e memory.Entry) string {
	if e.Kind == memory.KindTurn || language.AsksToRemember(e.Text) {
		return ""
	}
	var subjects []string
	for title := range strings.SplitSeq(e.Heading, memory.HeadingSeparator) {
		if title = subjectIn(notes.Topic(title)); title != "" {
			subjects = append(subjects, title)
		}
	}
	return strings.Join(subjects[max(len(subjects)-2, 0):], ", ")
}

// activities are headings that say what the agent was doing, or what kind of lines follow.
const activities = "|maintenance|housekeeping|work|work done|done|completed|progress|changes|fixes|results|result|" +
	"outcome|actions|actions taken|activity|activities|highlights|key events|findings|problem|solution|issues|" +
	"erledigt|ergebnis|losung|wartung|abends|morgens|resumen|resumo|cambios|problema|solucion|resultado|" +
	"итоги|сделано|что сделано|проблема|результат|完成|总结|總結|问题|問題|结果|結果|作業|作業内容|やったこと|成果|まとめ|"

// subjectIn returns the part of a heading that names a subject, or "" if it names none.
func subjectIn(title string) string {
	const mostWords, mostForAKind = 6, 3
	for _, separator := range []string{" — ", " – ", " - ", ": ", "：", " (", "（"} {
		before, after, found := strings.Cut(title, separator)
		if !found || suggest.Length(title) <= mostWords || openBrackets(before) > 0 {
			continue
		}
		if openBrackets(after) < 0 {
			after = strings.TrimRight(after, ")）")
		}
		return cmp.Or(subjectIn(before), subjectIn(after))
	}
	const kinds = language.CuesOfWorth&^language.CueFact | language.CueFleeting
	namesAKind := language.HeadingCues(language.Fold(title))&kinds != 0 && suggest.Length(title) <= mostForAKind &&
		!slices.ContainsFunc(strings.Fields(title), namesSomething)
	if namesAKind || suggest.Length(title) > mostWords || notes.IsGeneralHeading(title) ||
		strings.Contains(activities, "|"+language.Words(title)+"|") {
		return ""
	}
	return title
}

// openBrackets is how many more round brackets text opens than it closes.
func openBrackets(text string) int {
	return strings.Count(text, "(") + strings.Count(text, "（") - strings.Count(text, ")") - strings.Count(text, "）")
}

// namesSomething is true of "Deploy" in "Deploy rules", and false of both words of "Key decisions".
func namesSomething(word string) bool {
	const fillers = "key new important made main next steps step open items and the to do"
	return language.HeadingCues(language.Fold(word)) == 0 && !wordlist.Among(language.Words(word), fillers)
}

// draftOf puts an entry on one line, unless it has a form that would not survive that.
func draftOf(e memory.Entry) string {
	text := strings.TrimSpace(blocks.WithoutComments(e.Text))
	if e.Kind == memory.KindTask {
		text = text[min(len(text), len("[ ] ")):]
	}
	// Before a time, the log's own date is part of the stamp. Another date is what the line is about.
	if rest, ok := strings.CutPrefix(text, e.Day+" "); ok && language.LeadingStamp().MatchString(rest) {
		text = rest
	}
	for _, lead := range []*regexp.Regexp{language.LeadingStamp(), language.LeadingRequest()} {
		if rest := text[len(lead.FindString(text)):]; rest != "" {
			text = rest
		}
	}
	hasLayout := e.Kind == memory.KindSteps || e.Kind == memory.KindTable || e.Kind == memory.KindCode
	if hasLayout || strings.Contains(text, "```") || strings.Contains(text, "~~~") || strings.Contains(text, "\n|") {
		return text
	}
	var parts []string
	fresh := true
	for _, line := range mdscan.LinesFrom(text, 0) {
		marker := mdscan.ListMarker(line)
		switch line = strings.TrimSpace(line[len(marker):]); {
		case line == "":
			fresh = true
			continue
		case blocks.IsBoldLine(line):
			parts = append(parts, blocks.PlainTitle(line)+":")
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
