// Package habits reads the files of .agent (the habits, the constitution and the policy), and
// decides when a session is held and which acknowledgments lift the hold. It does no I/O.
//
// Start with [Load], which turns the files into a [Config]. Its Rules go to the judge, which
// denies or asks about tool calls. Its methods move a [Session] through a hold:
//
//	Count, Count, … Count reports a hold ─► HoldText ─► Acknowledge, Acknowledge ─► lifted
//
// Loading never fails. What cannot be read is listed in the Config, each fault with its line,
// and a slip of the keyboard is read as what was meant (spelling.go).
//
// "The kit" is the Agent Character Kit, whose file formats and replies this package keeps.
package habits
