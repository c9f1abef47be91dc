package logs

import "familiar/memory"

// Source is the daily logs of some days, as a [memory.Source].
type Source struct {
	Workspace string
	// Days come from [List].
	Days []Day
}

// Files returns the logs of the days, in their order.
func (s Source) Files() []string { return FilesOf(s.Days) }

// Has reports whether a path is that of a log, of any day.
func (Source) Has(file string) bool {
	_, isLog := DayOf(file)
	return isLog
}

// Parse is [ParseInFolder].
func (s Source) Parse(file string, content []byte) memory.Parsed {
	return ParseInFolder(s.Workspace, file, content)
}
