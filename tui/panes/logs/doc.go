// Package logs is the Logs pane: a day's log, the review queue, suggestions and search.
//
// Start with logs.go, which holds the pane's mode and its keys; load.go fetches what each mode
// lists. The pane has five parts, each in its own file: archive (the parsed logs), progress (the
// review marks), rowPainter in draw.go, logCard (the selected entry) and calendar.
package logs
