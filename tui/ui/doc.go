// Package ui is the widgets, and the measuring and wrapping of styled text. A widget draws rows of
// an exact width, and knows only a Look: never the app or a pane.
//
// Start with Look, and then Split, the List and Pager that most panes are made of. Text from the
// agent goes through Masking before it is drawn.
package ui
