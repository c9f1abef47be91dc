// Package logs is the Logs pane: a day's log, the review queue, suggestions, and the search of all memory.
//
// Start with logs.go, which holds the pane's mode and its keys; load.go fetches what each mode
// lists. The pane has six parts, each in its own file: archive (the parsed logs), search (the index, with
// results.go to draw its answers), progress (the review marks), rowPainter in draw.go, logCard (the
// selected entry) and calendar.
package logs
