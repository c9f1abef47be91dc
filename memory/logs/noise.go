package logs

import (
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/model/mdscan"
)

// isNoise is true of what says nothing: a harness's tokens and notices, and a turn with no word in it.
func isNoise(e memory.Entry) bool {
	switch strings.Trim(e.Text, "`*. ") {
	case "NO_REPLY", "HEARTBEAT_OK", "ANNOUNCE_SKIP", "REPLY_SKIP", "(nothing)":
		return true
	}
	if strings.HasPrefix(e.Text, "[RAW] ") && strings.HasSuffix(e.Text, " messages") {
		return !strings.Contains(e.Text, "\n")
	}
	if e.Kind != memory.KindTurn {
		return false
	}
	// A harness puts its notices ahead of what the person wrote, so each line has to be one.
	for line := range strings.Lines(e.Text) {
		if strings.ContainsFunc(line, mdscan.IsWordRune) && !isNotice(line) {
			return false
		}
	}
	return true
}

// isNotice is true of a line that OpenClaw puts into a chat by itself.
func isNotice(line string) bool {
	if stamp := language.LeadingStamp().FindString(line); stamp != "" {
		line = line[len(stamp):]
	}
	return slices.ContainsFunc([]string{
		"System: [", "System (untrusted): [", "A new session was started via ", "✅ New session started",
		"Read HEARTBEAT.md if it exists", "When reading HEARTBEAT.md, ", "Current time: ",
		"Continue where you left off. The previous model attempt", "Pre-compaction memory flush",
		"[Queued messages while agent was busy]",
	}, func(opening string) bool { return strings.HasPrefix(line, opening) })
}
