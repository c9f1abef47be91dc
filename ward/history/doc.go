// Package history reads the record of events, and lets the person change their mind.
//
// Start with events.go. [History.Undo] takes one step back out of the files as they are now,
// [History.Restore] brings back whole versions, and [History.Edit] is the person's own write of a
// guarded file. [History.Forget] erases stored content: forget_text.go decides what an event's
// text is, and forget_sweep.go follows that into the other events.
package history
