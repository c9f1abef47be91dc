// Package keyboard keeps typing from deciding anything. A person may take the app's window for a
// chat, and most letters are commands.
//
// Start with Keyboard.Press, which queues a key that would change something until it is clear that
// no text follows, and Keyboard.Release, which acts on it. cadence.go tells commands from text by
// their timing.
package keyboard
