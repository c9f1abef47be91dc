// Package survey takes one look at the notes and settings of a workspace, and stamps each file with its
// version. What was learnt from a file, such as its secrets or its words, holds while its stamp does.
//
// Start with [Take].
package survey
