// Package statements cuts SQL, and the little code that database shells take, into statements that a
// pattern can be held against. It knows no grammar: only quotes, comments and where a statement ends.
// Start at Split.
package statements
