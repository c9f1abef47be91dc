package core

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/keys"
	"familiar/ward/wire"
)

// The messages that every pane gets.
type (
	// Started comes once, before the first frame.
	Started struct{}
	// Entered goes only to the pane that has just come to the front.
	Entered struct{}
	// SnapshotChanged follows a new App.Snapshot, and any change of App.Link.
	SnapshotChanged struct{}
	// LedgerChanged means new events. Like the next two, it also follows each connection.
	LedgerChanged struct{}
	// MemoryChanged means that the review marks, the budget or the committed memory may differ.
	MemoryChanged struct{}
	// ActivityChanged means new verdicts.
	ActivityChanged struct{}
	// FilesChanged names files by workspace-relative paths. With All set, anything may have changed.
	FilesChanged struct {
		Paths []string
		All   bool
	}
)

// Has reports whether a file may have changed.
func (c FilesChanged) Has(path string) bool { return c.All || slices.Contains(c.Paths, path) }

// Jump brings a pane to the front and then hands it a message.
type Jump struct {
	To  keys.Scope
	Msg tea.Msg
}

// GoTo brings a pane to the front and hands it a message, such as ShowItem.
func GoTo(to keys.Scope, msg tea.Msg) tea.Cmd { return send(Jump{to, msg}) }

// ShowSource asks the Logs pane to select the entry that a note came from.
type ShowSource struct{ Source model.Citation }

// OpenSearch asks the Logs pane for a new search, which ends in the pane that it came from.
type OpenSearch struct{ From keys.Scope }

// ShowNote asks the Memory pane to select a note of a file or, if none has that id, the one nearest to a line.
// Going back from there leads to the pane From.
type ShowNote struct {
	ID, File string
	Line     int
	From     keys.Scope
}

// MemoryRead follows each reading of App.Memory, also one that found nothing new.
type MemoryRead struct{}

// ShowCheck asks the Memory pane for the check of the memory file.
type ShowCheck struct{}

// ShowItem asks a pane to select the item, or in History the event, with this id.
type ShowItem string

// ViewToggled follows a change of Look.Masking or Look.Source.
type ViewToggled struct{}

// Undone tells the panes that an event was reversed, so that they can select what came back.
type Undone struct{ Receipt wire.Receipt }
