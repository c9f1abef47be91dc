// Package index keeps which entries of memory hold which words. It keeps no text and no file's name,
// and can be thrown away at any time.
//
// Start with [Segment], the index of some files, which never changes. A [Builder] makes one, and a
// [Store] keeps them in SQLite. Package recall decides which are still true, and does the ranking.
package index
