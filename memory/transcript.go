package memory

import "strings"

// Who speaks a turn of a transcript.
const (
	SpeakerUser      = "user"
	SpeakerAssistant = "assistant"
	SpeakerSystem    = "system"
)

// opensTranscript is true of the headings that OpenClaw's session hook writes.
func opensTranscript(title string) bool {
	return hasPrefixFold(title, "Session:") || strings.EqualFold(title, "Conversation Summary")
}

func isSessionField(item string) bool {
	name, _, _ := strings.Cut(strings.ReplaceAll(firstLine(item), "*", ""), ":")
	switch strings.ToLower(strings.Trim(name, "-+ ")) {
	case "session key", "session id", "source", "reason":
		return true
	}
	return false
}

func speakerOf(line string) string {
	for _, speaker := range []string{SpeakerUser, SpeakerAssistant, SpeakerSystem} {
		if hasPrefixFold(line, speaker) && strings.HasPrefix(line[len(speaker):], ":") {
			return speaker
		}
	}
	return ""
}

// turnEnd returns where the next turn or section starts.
func turnEnd(source string, start int) int {
	fence := fenceOf(firstLine(source[start:])[len(speakerOf(source[start:]))+1:])
	// A boundary inside a fence counts only if the fence turns out to be left open.
	fenced := len(source)
	for at, line := range linesFrom(source, lineEnd(source, start)) {
		boundary := speakerOf(line) != "" || isMainHeading(line) || strings.HasPrefix(line, machineMarker)
		switch {
		case fence == "" && boundary:
			return at
		case fence == "":
			fence = fenceOf(line)
		case closesFence(line, fence):
			fence, fenced = "", len(source)
		case speakerOf(line) == SpeakerAssistant, fenced < at && (speakerOf(line) != "" || fenceOf(line) == fence):
			return min(fenced, at)
		case boundary:
			fenced = min(fenced, at)
		}
	}
	return fenced
}

// spoken returns what was said in a turn, without the wrappers that describe the sender.
func spoken(turn string) string {
	said := strings.TrimSpace(turn[len(speakerOf(turn))+1:])
	if strings.Contains(said, "(untrusted") {
		var kept strings.Builder
		lines := strings.SplitAfter(said, "\n")
		for i := 0; i < len(lines); i++ {
			if !strings.Contains(lines[i], "(untrusted") || i+1 == len(lines) || fenceOf(lines[i+1]) == "" {
				kept.WriteString(lines[i])
				continue
			}
			fence := fenceOf(lines[i+1])
			for i += 2; i < len(lines) && !closesFence(lines[i], fence); {
				i++
			}
		}
		said = kept.String()
	}
	return strings.TrimSpace(strings.TrimPrefix(said, "[[reply_to_current]]"))
}
