// Package recall is the one search over every source of memory.
//
// Start with [Searcher]. A search goes through these files in turn:
//
//   - corpus.go holds one look at the files against the stored index. What that lacks is read from
//     the files, so no answer depends on it. upkeep.go plans what to store.
//   - request.go runs one query: lookup.go finds its words, ranking.go weighs them, scorer.go scores the
//     entries, selection.go keeps the best and folds repeats, and relate.go compares the results.
//   - scan.go reads the files with no index: for an exact search, and while the index is far behind.
//
// sources.go lists the sources. An [Index] holds logs parsed, for the review queue and for suggestions.
package recall
