// Package recall finds the entries that hold every word of a query, in every source of memory.
//
// Start with sources.go, which lists the sources. There are two ways in, with the same results:
// [Search] scans the files once, for a command; an [Index] holds them parsed, for search as you type
// and for the review queue. [Highlights] says where in a text the words are.
package recall
