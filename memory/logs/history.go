package logs

import (
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/model/mdscan"
)

// historyScope is shared by both histories, so that marks outlive nanobot's move from one to the other.
const historyScope = "history"

// parseHistory reads each record of a history as a short log of its own.
func parseHistory(file, text string) Log {
	records, problems := readRecords(file, text)
	log := Log{From: memory.FromLog, File: file, Text: text}
	log.Warnings = append(EncodingProblems(file, text), problems...)
	slices.SortStableFunc(records, func(a, b record) int { return strings.Compare(b.day, a.day) })
	var names namers
	for i, r := range records {
		if i == 0 || r.day != records[i-1].day {
			names = newNamers(r.day, historyScope, 0)
		}
		log.Day = max(log.Day, r.day)
		place := func(line int) int {
			if r.oneLine {
				return r.line
			}
			return r.line + line - 1
		}
		part := readRecord(file, r, names)
		for _, e := range part.Entries {
			e.Line = place(e.Line)
			e.EndLine = place(e.EndLine)
			e.SectionLine = place(max(e.SectionLine, 1))
			e.Heading = joinHeadings(r.stamp, e.Heading)
			e.Unusual = true
			log.Entries = append(log.Entries, e)
		}
		for _, f := range part.Folds {
			f.Line = place(f.Line)
			f.EndLine = place(f.EndLine)
			f.Day = r.day
			log.Folds = append(log.Folds, f)
		}
	}
	return log
}

func readRecord(file string, r record, names namers) Log {
	text := mdscan.TrimEnd(r.text)
	reader := newLogReader(Log{File: file, Day: r.day, Text: text}, names)
	if speaker, said := rawMessage(text); speaker != "" {
		reader.speaker = speaker
		reader.add(memory.KindTurn, said, 0, len(text))
		return reader.finish()
	}
	return reader.readAll(logBlocks(text))
}

// rawMessage reads "USER: …" and "ASSISTANT [tools: exec]: …", which nanobot keeps when it cannot summarise.
func rawMessage(text string) (speaker, said string) {
	for _, role := range []string{blocks.SpeakerUser, blocks.SpeakerAssistant, blocks.SpeakerSystem, "tool"} {
		rest, speaks := strings.CutPrefix(text, strings.ToUpper(role))
		if strings.HasPrefix(rest, " [tools:") {
			_, rest, _ = strings.Cut(rest, "]")
		}
		if said, isMessage := strings.CutPrefix(rest, ":"); speaks && isMessage {
			if role == "tool" {
				role = blocks.SpeakerSystem
			}
			return role, strings.TrimSpace(said)
		}
	}
	return "", ""
}

func joinHeadings(above, below string) string {
	if above == "" || below == "" {
		return above + below
	}
	return above + memory.HeadingSeparator + below
}
