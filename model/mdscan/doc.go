// Package mdscan reads Markdown line by line, with no tree and no imports, so that the hook can
// link it. It has the only rules for what a code fence, a heading and a list marker are.
//
// Start with [Scan], which says what each line of a text is. Code that walks the lines itself uses
// [Fence] and [HeadingLevel]. lines.go has helpers for offsets and line ends, and list.go for lists.
package mdscan
