package core

import (
	tea "charm.land/bubbletea/v2"

	"familiar/tui/keys"
	"familiar/tui/ui"
)

// Pane is one of the screens behind the tabs.
type Pane interface {
	// Update gets every message but input, whether or not the pane is in front.
	Update(msg tea.Msg) tea.Cmd
	// Act does what a key asks. It is not called while Disabled gives a reason.
	Act(act keys.Action) tea.Cmd
	// Disabled says why an action cannot be done now, or returns "".
	Disabled(act keys.Action) string
	// Point takes a click or a turn of the wheel.
	Point(at ui.Pointer) tea.Cmd
	// View returns exactly height rows of exactly width cells.
	View(width, height int) []string
	// Badge is the plain text after the tab's name, and whether it calls for attention.
	Badge() (text string, loud bool)
}

// TextInput is a pane with a text field. While typing, it gets keys and pastes as they are.
type TextInput interface {
	Typing() bool
	Typed(msg tea.Msg) tea.Cmd
}

// Labeller is a pane whose footer words depend on the selection. It returns
// usual to keep the table's word, and "" to leave the key out.
type Labeller interface {
	Label(act keys.Action, usual string) string
}

// Guide is a pane that tells of things in other panes.
type Guide interface {
	// Toward returns what to hand a pane that the person goes to from here, or nil.
	Toward(to keys.Scope) tea.Msg
}

// Loader is a pane that needs a moment to load what has come under the cursor.
type Loader interface{ Loading() bool }

// Selector is a pane in which several rows can be selected.
type Selector interface {
	// Selection returns what restores the selection as it is now.
	Selection() (restore func())
}
