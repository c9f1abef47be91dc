// Package promote is the dialog that turns log entries into one note of the memory file. Start with
// Open. It previews with curate.Plan, as the command line does, and sends wire.Promote.
package promote
