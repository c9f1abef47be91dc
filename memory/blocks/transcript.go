package blocks

import (
	"strings"

	"familiar/model/mdscan"
)

// Who speaks a turn of a transcript.
const (
	SpeakerUser      = "user"
	SpeakerAssistant = "assistant"
	SpeakerSystem    = "system"
)

// OpensTranscript is true of the headings that OpenClaw's session hook writes.
func OpensTranscript(title string) bool {
	return mdscan.HasPrefixFold(title, "Session:") || strings.EqualFold(title, "Conversation Summary")
}

// IsSessionField is true of the bullets at the top of OpenClaw's transcript, which only describe the session.
func IsSessionField(item string) bool {
	name, _, _ := strings.Cut(strings.ReplaceAll(mdscan.FirstLine(item), "*", ""), ":")
	switch strings.ToLower(strings.Trim(name, "-+ ")) {
	case "session key", "session id", "source", "reason":
		return true
	}
	return false
}

// SpeakerOf returns who speaks, if the line opens a turn, or "".
func SpeakerOf(line string) string {
	for _, speaker := range []string{SpeakerUser, SpeakerAssistant, SpeakerSystem} {
		if mdscan.HasPrefixFold(line, speaker) && strings.HasPrefix(line[len(speaker):], ":") {
			return speaker
		}
	}
	return ""
}

// turnEnd returns where the next turn or section starts.
func turnEnd(source string, start int) int {
	fence := mdscan.FenceOf(mdscan.FirstLine(source[start:])[len(SpeakerOf(source[start:]))+1:])
	// A boundary inside a fence counts only if the fence turns out to be left open.
	fenced := len(source)
	for at, line := range mdscan.LinesFrom(source, mdscan.LineEnd(source, start)) {
		boundary := SpeakerOf(line) != "" || isMainHeading(line) || strings.HasPrefix(line, machineMarker)
		switch {
		case fence == "" && boundary:
			return at
		case fence == "":
			fence = mdscan.FenceOf(line)
		case mdscan.ClosesFence(line, fence):
			fence = ""
			fenced = len(source)
		case SpeakerOf(line) == SpeakerAssistant,
			fenced < at && (SpeakerOf(line) != "" || mdscan.FenceOf(line) == fence):
			return min(fenced, at)
		case boundary:
			fenced = min(fenced, at)
		}
	}
	return fenced
}

// Spoken returns what was said in a turn, without the wrappers that describe the sender.
func Spoken(turn string) string {
	said := strings.TrimSpace(turn[len(SpeakerOf(turn))+1:])
	if strings.Contains(said, "(untrusted") {
		var kept strings.Builder
		lines := strings.SplitAfter(said, "\n")
		for i := 0; i < len(lines); i++ {
			if !strings.Contains(lines[i], "(untrusted") || i+1 == len(lines) || mdscan.FenceOf(lines[i+1]) == "" {
				kept.WriteString(lines[i])
				continue
			}
			fence := mdscan.FenceOf(lines[i+1])
			for i += 2; i < len(lines) && !mdscan.ClosesFence(lines[i], fence); {
				i++
			}
		}
		said = kept.String()
	}
	return strings.TrimSpace(strings.TrimPrefix(said, "[[reply_to_current]]"))
}
