package openclaw

import (
	"slices"
	"strings"
)

// IsShared reports whether OpenClaw keeps MEMORY.md from the session with this key:
// one in a group or a channel, a subagent's, or a scheduled job's.
func IsShared(sessionKey string) bool {
	inGroup := slices.ContainsFunc(keyParts(sessionKey), func(part string) bool {
		return part == "group" || part == "channel" || strings.HasSuffix(part, "@g.us")
	})
	return inGroup || IsSubagent(sessionKey) || IsScheduled(sessionKey)
}

// IsSubagent reports whether the session is a subagent's, which OpenClaw gives no file but AGENTS.md.
func IsSubagent(sessionKey string) bool { return slices.Contains(keyParts(sessionKey), "subagent") }

// IsScheduled reports whether the session is a scheduled job's.
func IsScheduled(sessionKey string) bool { return slices.Contains(keyParts(sessionKey), "cron") }

// keyParts leaves out the agent's id, which may be any word.
func keyParts(sessionKey string) []string {
	parts := strings.Split(strings.ToLower(sessionKey), ":")
	if len(parts) > 2 && parts[0] == "agent" {
		return parts[2:]
	}
	return parts
}
