// Package digest is the pane in which a period of logs is decided as a few cards. Begin with pane.go;
// decide.go has what the keys write, card.go draws one card, and drafting.go runs the person's model.
package digest
