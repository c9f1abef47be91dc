// Package suggest ranks the log entries that look worth keeping, and finds notes that say the same.
// It needs no language model: two small logistic models weigh each entry's signals, with the numbers
// in weights.json. TestLearn makes those from labelled weeks.
//
// Start with [Best] and [Rank]. signals.go lists what is weighed, grammar.go tells a lasting statement
// from an event, routine.go learns what a workspace logs day after day, and known.go finds what is
// already said. [Similar] and [Duplicates] compare notes.
package suggest
