package tui

import "slices"

// action names what a key does. It is also the key's name in the config file.
type action string

const (
	actUp         action = "up"
	actDown       action = "down"
	actTop        action = "top"
	actBottom     action = "bottom"
	actPageUp     action = "page_up"
	actPageDown   action = "page_down"
	actScrollUp   action = "scroll_up"
	actScrollDown action = "scroll_down"
	actHalfUp     action = "half_page_up"
	actHalfDown   action = "half_page_down"
	actOpen       action = "open"
	actLeft       action = "left"
	actRight      action = "right"
	actBack       action = "back"

	actNextPane action = "next_pane"
	actPrevPane action = "previous_pane"

	actUndo    action = "undo"
	actFilter  action = "filter"
	actCopy    action = "copy"
	actReveal  action = "reveal"
	actSource  action = "source"
	actRefresh action = "refresh"
	actTheme   action = "theme"
	actPalette action = "palette"
	actHelp    action = "help"
	actSuspend action = "suspend"
	actQuit    action = "quit"

	actEdit        action = "edit"
	actApprove     action = "approve"
	actAlways      action = "approve_always"
	actVeto        action = "veto"
	actVetoNote    action = "veto_with_note"
	actRunCheck    action = "run_checks"
	actFiles       action = "files"
	actSelectItem  action = "select_item"
	actSelectAlike action = "select_alike"
	actNextHunk    action = "next_hunk"
	actPrevHunk    action = "previous_hunk"
	actNextFile    action = "next_file"
	actPrevFile    action = "previous_file"
	actUnfold      action = "unfold"

	actRelease  action = "release"
	actVouch    action = "acknowledge"
	actNewHabit action = "new_habit"

	actPromote     action = "promote"
	actSkip        action = "skip"
	actSkipSection action = "skip_section"
	actSkipDay     action = "skip_day"
	actUnskip      action = "unskip"
	actSelect      action = "select"
	actWiden       action = "select_section"
	actEarlier     action = "previous_day"
	actLater       action = "next_day"
	actDay         action = "day"
	actQueue       action = "review"
	actSuggest     action = "suggestions"
	actFold        action = "fold"
	actWholeFile   action = "whole_file"

	actReword        action = "reword"
	actMove          action = "move"
	actRetire        action = "retire"
	actToSource      action = "go_to_source"
	actDuplicates    action = "duplicates"
	actClearMachine  action = "clear_machine"
	actRestoreMemory action = "restore_memory"
	actBudget        action = "budget"

	actKind      action = "filter_kind"
	actUndoEvent action = "undo_event"
	actRestore   action = "restore"
	actForget    action = "forget"
	actVerify    action = "verify"
)

// binding is one row of the key table, which drives dispatch, the footer,
// help, the palette and docs/keys.md.
type binding struct {
	action action
	scope  scope
	keys   []string
	// footer is the word shown at the foot of the screen; a key without one is only in help.
	footer string
	help   string
	traits trait
}

type trait uint8

const (
	// moves marks navigation, which help lists apart and the palette leaves out.
	moves trait = 1 << iota
	// needsEnforcer needs the enforcer, so the key is disabled while disconnected.
	needsEnforcer
	// guarded keys count only when they stand apart from text, and once when they are held down.
	guarded
	// leadsOn keys change nothing yet, so they act at once: they open a dialog or select for a change.
	leadsOn
	// yields gives up its default key, without a fault, to an action that the config file binds to it.
	yields
	// showsPane keys bring a pane to the front.
	showsPane

	decides = needsEnforcer | guarded
)

// keymap is the key table. For a key in two rows, the earlier row wins.
type keymap []binding

func defaultKeys() keymap {
	const diffs = inProposals | inHistory
	k := func(keys ...string) []string { return keys }
	return slices.Concat(keymap{
		{actApprove, inProposals, k("a"), "approve", "Approve it, or keep a change made outside", decides},
		{actVeto, inProposals, k("x"), "veto", "Veto it, restore the committed file, or dismiss it", decides},
		{actAlways, inProposals, k("A"), "always", "Approve an action and allow its pattern from now on", decides | leadsOn},
		{actRunCheck, inProposals, k("c"), "run checks", "Run checks that cannot be confined here", decides | leadsOn},
		{actVetoNote, inProposals, k("X"), "with note", "Veto with a note for the familiar", decides | leadsOn},
		{actFiles, inProposals, k("f"), "files", "Go through an outside change file by file", yields},
		{actSelectItem, inProposals, k("space"), "select", "Select the item or file, to decide several at once", leadsOn | yields},
		{actSelectAlike, inProposals, k("w"), "", "Select all listed items of its kind, or the file's folder", leadsOn | yields},

		{actNextFile, inSoul, k("]", "l", "right"), "next page", "Next page: the three files, the last context, health", 0},
		{actPrevFile, inSoul, k("[", "h", "left"), "", "Previous page", 0},

		{actRelease, inHolds, k("a"), "release", "Release the hold, on the record", decides},
		{actVouch, inHolds, k("i"), "acknowledge", "Type an acknowledgment for the hold", needsEnforcer | leadsOn},
		{actEdit, inSoul | inHolds | inMemory, k("e"), "edit", "Edit the file in $EDITOR, on the record", decides},
		{actNewHabit, inHolds, k("n"), "new habit", "Write a new habit", needsEnforcer | leadsOn},

		{actPromote, inLogs, k("p"), "promote", "Promote the entry, or merge the selected ones, into memory", needsEnforcer | leadsOn},
		{actSkip, inLogs, k("s"), "skip", "Skip the entry, or the selected ones", decides},
		{actUnskip, inLogs, k("u"), "unskip", "Put a skipped entry back in review", decides},
		{actFold, inLogs, k("o"), "", "Unfold or fold a conversation; read a folded block", 0},
		{actSkipSection, inLogs, k("S"), "skip section", "Skip the rest of the section", decides},
		{actSelect, inLogs, k("space"), "select", "Select the entry, to merge or skip several", leadsOn},
		{actEarlier, inLogs, k("["), "earlier", "The day before", 0},
		{actLater, inLogs, k("]"), "later", "The day after", 0},
		{actSkipDay, inLogs, k("X"), "skip day", "Skip the rest of the day", decides},
		{actWiden, inLogs, k("w"), "widen", "Widen the selection to the entry's whole section", 0},
		{actQueue, inLogs, k("r"), "", "Review everything new, across days", 0},
		{actSuggest, inLogs, k("i"), "", "Suggestions: what looks worth keeping, and why", 0},
		{actDay, inLogs, k("d"), "", "Show the day that the entry is in", 0},

		{actRestoreMemory, inMemory, k("R"), "restore", "Restore the file after an outside change, such as a sharp shrink", decides},
		{actReword, inMemory, k("r"), "reword", "Reword the note", needsEnforcer | leadsOn},
		{actMove, inMemory, k("m"), "move", "Move the note to another section", needsEnforcer | leadsOn},
		{actRetire, inMemory, k("x"), "retire", "Retire the note; History keeps its text", decides},
		{actToSource, inMemory, k("o"), "source", "Open the log entry that the note came from", 0},
		{actDuplicates, inMemory, k("d"), "duplicates", "List the notes that say much the same", 0},
		{actClearMachine, inMemory, k("C"), "clear machine", "Clear OpenClaw's own promotions, with their markers", decides},
		{actBudget, inMemory, k("b"), "budget", "Set how much of the memory the agent loads", needsEnforcer | leadsOn},
		{actWholeFile, inLogs | inMemory, k("f"), "whole file", "Read the whole file", 0},

		{actUndoEvent, inHistory, k("u"), "undo this", "Reverse the selected event", decides},
		{actRestore, inHistory, k("R"), "restore", "Restore a file as it was before or after the event", needsEnforcer | leadsOn},
		{actKind, inHistory, k("f"), "kind", "Show one kind of event", needsEnforcer},
		{actForget, inHistory, k("D"), "", "Erase the event's stored content for good, after listing the other events that hold the same text", needsEnforcer | leadsOn},
		{actVerify, inHistory, k("V"), "", "Verify the whole ledger", needsEnforcer},

		{actNextHunk, diffs, k("n"), "", "Next change in the diff", 0},
		{actPrevHunk, diffs, k("N"), "", "Previous change in the diff", 0},
		{actNextFile, diffs, k("]"), "", "Next file in the diff", 0},
		{actPrevFile, diffs, k("["), "", "Previous file in the diff", 0},
		{actUnfold, diffs, k("o"), "", "Unfold or fold the unchanged lines", 0},

		{actDown, everywhere, k("j", "down"), "", "Down", moves},
		{actUp, everywhere, k("k", "up"), "", "Up", moves},
		{actTop, everywhere, k("g", "home"), "", "To the top", moves},
		{actBottom, everywhere, k("G", "end"), "", "To the end", moves},
		{actPageDown, everywhere, k("pgdown", "ctrl+f"), "", "Page down", moves},
		{actPageUp, everywhere, k("pgup", "ctrl+b"), "", "Page up", moves},
		{actScrollDown, everywhere, k("J"), "", "Scroll the detail down", moves},
		{actScrollUp, everywhere, k("K"), "", "Scroll the detail up", moves},
		{actHalfDown, everywhere, k("ctrl+d"), "", "Half a page down in the detail", moves},
		{actHalfUp, everywhere, k("ctrl+u"), "", "Half a page up in the detail", moves},
		{actOpen, everywhere &^ inSoul, k("enter"), "read", "Read the selection in full", moves},
		{actRight, everywhere &^ inSoul, k("l", "right"), "", "To the detail", moves},
		{actLeft, everywhere &^ inSoul, k("h", "left"), "", "To the list", moves},
		{actBack, everywhere, k("esc"), "", "Back, or clear the filter", moves},
		{actNextPane, everywhere, k("tab"), "", "Next pane", moves},
		{actPrevPane, everywhere, k("shift+tab"), "", "Previous pane", moves},
	}, paneKeys(), keymap{
		{actUndo, everywhere, k("z"), "undo", "Undo the last thing done in this run", decides},
		{actFilter, everywhere &^ inSoul, k("/"), "filter", "Filter or search", 0},
		{actCopy, everywhere, k("y"), "", "Copy the selection", 0},
		{actSource, everywhere, k("v"), "", "Show Markdown as source, or rendered", 0},
		{actReveal, everywhere, k("*"), "", "Reveal or mask secrets", 0},
		{actRefresh, everywhere, k("ctrl+r"), "", "Read everything again", 0},
		{actTheme, everywhere, k("T"), "", "Choose a theme", leadsOn},
		{actPalette, everywhere, k(":"), "", "Find a command by name", 0},
		{actHelp, everywhere, k("?"), "help", "Show the keys", 0},
		{actSuspend, everywhere, k("ctrl+z"), "", "Suspend; agents carry on", 0},
		{actQuit, everywhere, k("q"), "quit", "Quit; ctrl+c does too", 0},
	})
}

// lookup returns the row that a key triggers in a pane.
func (m keymap) lookup(in scope, key string) (binding, bool) {
	for _, b := range m {
		if b.scope&in != 0 && slices.Contains(b.keys, key) {
			return b, true
		}
	}
	return binding{}, false
}

// key returns the key to name in a sentence about an action.
func (m keymap) key(act action) string {
	for _, b := range m {
		if b.action == act && len(b.keys) > 0 {
			return b.keys[0]
		}
	}
	return ":" + string(act)
}

func (b binding) is(t trait) bool { return b.traits&t != 0 }

// steers reports whether the key only goes up or down a list, or to another pane.
func (b binding) steers() bool {
	if b.is(showsPane) {
		return true
	}
	// h and l are among the commonest letters.
	return b.is(moves) && b.action != actLeft && b.action != actRight
}

func (b binding) selects() bool {
	return slices.Contains([]action{actSelect, actWiden, actSelectItem, actSelectAlike}, b.action)
}

// global reports whether the key means the same in (nearly) every pane.
func (b binding) global() bool { return b.scope|inSoul == everywhere }
