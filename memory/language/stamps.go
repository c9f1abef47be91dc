package language

import (
	"regexp"
	"sync"
)

const (
	clock = `~?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?`
	city  = `(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)(?:/[A-Z][A-Za-z_-]+)+`
	zone  = `(?: ?\(?(?:UTC|GMT|MSK|[A-Z]{1,3}[SDE]?T|Z|` + city + `)\b(?:[+-]\d\d?(?::?\d\d)?)?\)?)?`
	stamp = clock + `(?: ?[-–] ?` + clock + `)?` + zone
)

var (
	// HeadingStamp is a date or a time anywhere in a heading.
	HeadingStamp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d{4}-\d\d-\d\d|` + stamp)
	})
	// LeadingStamp is a time that says when a line was written, not one that the line is about.
	LeadingStamp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\[[^\]\n]{0,40}\d:\d\d[^\]\n]{0,20}\]|\*\*` + stamp + `:?\*\*|` + stamp +
			`)(?:\s*[-–—:|]\s+|\s+)`)
	})
	// LeadingRequest is "Remember:" and the like, at the start of a line.
	LeadingRequest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\*\*)?(?:remember(?: this)?|note to self|记住|запомни(?:ть)?)` +
			`(?:\*\*)?(?:[:：]| that )(?:\*\*)?\s*`)
	})
)
