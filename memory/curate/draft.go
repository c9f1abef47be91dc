package curate

import (
	"regexp"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/model/mdscan"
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
		if title = notes.Topic(title); title != "" && !notes.IsGeneralHeading(title) {
			subjects = append(subjects, title)
		}
	}
	return strings.Join(subjects[max(len(subjects)-2, 0):], ", ")
}

// draftOf puts an entry on one line, unless it has a form that would not survive that.
func draftOf(e memory.Entry) string {
	text := strings.TrimSpace(blocks.WithoutComments(e.Text))
	if e.Kind == memory.KindTask {
		text = text[min(len(text), len("[ ] ")):]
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
