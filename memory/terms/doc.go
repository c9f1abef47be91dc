// Package terms turns text into the terms of a search index, and a question into what to look for.
//
// Start with [Split], which gives a text's words as they are written, only folded. It stems nothing, since
// the language of a short entry cannot be known. [Parse] reads a query, and each [Word] of it says which terms
// of the index are forms of it. So the stemmers run on a few terms for each search, and never on the text.
package terms
