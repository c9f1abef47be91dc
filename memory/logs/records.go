package logs

import (
	"encoding/json"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/mdscan"
)

// record is one dated passage of a history.
type record struct {
	// stamp is what follows the day, such as "22:16-23:48".
	day, stamp string
	// text is Markdown, which starts on this line of the file.
	text string
	line int
	// oneLine means that all of it is on that line, as a JSON string.
	oneLine bool
}

// readRecords cuts the text of a history into its records, in the file's order.
func readRecords(file, text string) ([]record, []model.Problem) {
	if model.IsMarkdown(file) {
		return stampedRecords(text, record{line: 1}), nil
	}
	return jsonRecords(file, text)
}

// stampedRecords starts a record at each line that opens with a date. What stands above the first
// belongs to opening, or to the first day if that has none. Text with no day at all gives nothing.
func stampedRecords(text string, opening record) []record {
	var records []record
	current := opening
	start := 0
	finish := func(end int) {
		if current.text = text[start:end]; !mdscan.IsBlank(current.text) {
			records = append(records, current)
		}
	}
	lines := mdscan.LineCounter{Text: text}
	for at, line := range mdscan.LinesFrom(text, 0) {
		day, stamp, width := leadingDate(line)
		if day == "" {
			continue
		}
		if current.day == "" {
			current.day = day
		}
		finish(at)
		current.day = day
		current.stamp = stamp
		if !opening.oneLine {
			current.line = lines.Line(at)
		}
		start = at + width
	}
	if current.day != "" {
		finish(len(text))
	}
	return records
}

// leadingDate reads nanobot's "[2026-03-04 09:15] ", whose width is given so that it can be cut off,
// or a heading that opens with a date, which stays.
func leadingDate(line string) (day, stamp string, width int) {
	if mdscan.HeadingLevel(line) > 0 {
		return dayOfStamp(strings.TrimLeft(line, "# [")), "", 0
	}
	inner, opened := strings.CutPrefix(line, "[")
	inner, rest, closed := strings.Cut(inner, "]")
	if day = dayOfStamp(inner); !opened || !closed || day == "" || strings.HasPrefix(rest, "(") {
		return "", "", 0
	}
	return day, timeOfStamp(inner), len(line) - len(strings.TrimLeft(rest, " "))
}

func dayOfStamp(stamp string) string {
	if !mdscan.HasShape(stamp, "0000-00-00") {
		return ""
	}
	return stamp[:len(time.DateOnly)]
}

func timeOfStamp(stamp string) string { return strings.TrimLeft(stamp[len(time.DateOnly):], " T") }

// jsonRecords reads one object from each line. A line that is damaged hides no other.
func jsonRecords(file, text string) (records []record, problems []model.Problem) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		var stored struct {
			Timestamp string  `json:"timestamp"`
			Content   *string `json:"content"`
		}
		switch err := json.Unmarshal([]byte(line), &stored); {
		case mdscan.IsBlank(line):
		case err == nil && stored.Content != nil && dayOfStamp(stored.Timestamp) != "":
			records = append(records, stampedRecords(Text([]byte(*stored.Content)), record{
				day: dayOfStamp(stored.Timestamp), stamp: timeOfStamp(stored.Timestamp), line: number, oneLine: true,
			})...)
		case len(problems) == 0:
			problems = append(problems, model.Problem{
				File: file, Line: number,
				Message: "is not a JSON object with a timestamp and content, so it and any line like it are not read",
				Fix:     "mend the line, with a timestamp such as 2026-03-04 09:15, or delete it",
			})
		}
	}
	return records, problems
}
