// Package decide has the commands for what waits: inbox, show, approve and veto.
// Start with decide.go, which approve and veto share. item.go prints what a decision rests on.
package decide
