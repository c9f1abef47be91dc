package keys

import (
	"slices"
	"strings"
	"unicode/utf8"

	"familiar/model/redact"
)

// Action names what a key does. It is also the key's name in the config file.
type Action string

// The actions. Default says what each does, and where.
const (
	Up         Action = "up"
	Down       Action = "down"
	Top        Action = "top"
	Bottom     Action = "bottom"
	PageUp     Action = "page_up"
	PageDown   Action = "page_down"
	ScrollUp   Action = "scroll_up"
	ScrollDown Action = "scroll_down"
	HalfUp     Action = "half_page_up"
	HalfDown   Action = "half_page_down"
	Open       Action = "open"
	Left       Action = "left"
	Right      Action = "right"
	Back       Action = "back"

	NextPane Action = "next_pane"
	PrevPane Action = "previous_pane"

	Undo    Action = "undo"
	Filter  Action = "filter"
	Search  Action = "search"
	Copy    Action = "copy"
	Reveal  Action = "reveal"
	Source  Action = "source"
	Refresh Action = "refresh"
	Theme   Action = "theme"
	Palette Action = "palette"
	Help    Action = "help"
	Suspend Action = "suspend"
	Quit    Action = "quit"

	FirstNews   Action = "first_news"
	ShowHealth  Action = "health"
	ShowContext Action = "context"

	Edit        Action = "edit"
	Approve     Action = "approve"
	Always      Action = "approve_always"
	ForSession  Action = "approve_for_session"
	ForProject  Action = "approve_for_project"
	Grants      Action = "grants"
	Veto        Action = "veto"
	VetoNote    Action = "veto_with_note"
	RunCheck    Action = "run_checks"
	Files       Action = "files"
	SelectItem  Action = "select_item"
	SelectAlike Action = "select_alike"
	NextHunk    Action = "next_hunk"
	PrevHunk    Action = "previous_hunk"
	NextFile    Action = "next_file"
	PrevFile    Action = "previous_file"
	Unfold      Action = "unfold"

	Release  Action = "release"
	Vouch    Action = "acknowledge"
	NewHabit Action = "new_habit"

	Promote     Action = "promote"
	Skip        Action = "skip"
	SkipSection Action = "skip_section"
	SkipDay     Action = "skip_day"
	Unskip      Action = "unskip"
	Select      Action = "select"
	Widen       Action = "select_section"
	Earlier     Action = "previous_day"
	Later       Action = "next_day"
	Day         Action = "day"
	Queue       Action = "review"
	Suggest     Action = "suggestions"
	Fold        Action = "fold"
	WholeFile   Action = "whole_file"
	Exact       Action = "exact_search"

	Reword        Action = "reword"
	Move          Action = "move"
	Retire        Action = "retire"
	ToSource      Action = "go_to_source"
	Duplicates    Action = "duplicates"
	ClearMachine  Action = "clear_machine"
	RestoreMemory Action = "restore_memory"
	Budget        Action = "budget"
	NextKept      Action = "next_memory_file"
	PrevKept      Action = "previous_memory_file"
	FindKept      Action = "memory_files"
	CheckMemory   Action = "check_memory"
	ReplaceNote   Action = "replace_note"
	ConfirmNote   Action = "confirm_note"
	Archive       Action = "archive"
	FitMemory     Action = "fit_memory"
	Sections      Action = "sections"
	SelectNote    Action = "select_note"
	SelectNotes   Action = "select_notes_of_section"

	Accept     Action = "accept"
	Dismiss    Action = "dismiss"
	RewordCard Action = "reword_card"
	Sentences  Action = "pick_sentences"
	Finish     Action = "finish_digest"
	Draft      Action = "draft"
	Drafter    Action = "choose_drafter"
	ToLog      Action = "go_to_log"

	Stops   Action = "stops_only"
	ToNotes Action = "go_to_notes"

	Kind      Action = "filter_kind"
	UndoEvent Action = "undo_event"
	Restore   Action = "restore"
	Forget    Action = "forget"
	Verify    Action = "verify"
)

// Binding is one row of the key table, which drives dispatch, the footer,
// help, the palette and docs/keys.md.
type Binding struct {
	Action Action
	Scope  Scope
	Keys   []string
	// Footer is the word shown at the foot of the screen; a key without one is only in help.
	Footer string
	Help   string
	traits trait
}

type trait uint8

const (
	// Moves marks navigation, which help lists apart and the palette leaves out.
	Moves trait = 1 << iota
	// NeedsEnforcer needs the enforcer, so the key is disabled while disconnected.
	NeedsEnforcer
	// Guarded keys count only when they stand apart from text, and once when they are held down.
	Guarded
	// LeadsOn keys change nothing yet, so they act at once: they open a dialog or select for a change.
	LeadsOn
	// Yields gives up its default key, without a fault, to an action that the config file binds to it.
	Yields
	// showsPane keys bring a pane to the front.
	showsPane

	decides = NeedsEnforcer | Guarded
)

// Map is the key table. For a key in two rows, the earlier row wins.
type Map []Binding

// Default returns the key table before the config file has changed it.
func Default() Map {
	const diffs = InProposals | InHistory
	k := func(keys ...string) []string { return keys }
	return slices.Concat(Map{
		{Approve, InProposals, k("a"), "approve", "Approve it, or keep a change made outside", decides},
		{Veto, InProposals, k("x"), "veto", "Veto it, restore the committed file, or dismiss it", decides},
		{ForSession, InProposals, k("s"), "session", "Approve an action and allow its pattern in its session",
			decides | Yields},
		{ForProject, InProposals, k("p"), "project", "Approve an action and allow its pattern in its project",
			decides | Yields},
		{Always, InProposals, k("A"), "always", "Approve an action and allow its pattern from now on",
			decides | LeadsOn},
		{RunCheck, InProposals, k("c"), "run checks", "Run checks that cannot be confined here", decides | LeadsOn},
		{VetoNote, InProposals, k("X"), "with note", "Veto with a note for the familiar", decides | LeadsOn},
		{Grants, InProposals, k("L"), "grants", "List the approvals that stand, and withdraw one",
			NeedsEnforcer | LeadsOn | Yields},
		{Files, InProposals, k("f"), "files", "Go through an outside change file by file", Yields},
		{SelectItem, InProposals, k("space"), "select", "Select the item or file, to decide several at once",
			LeadsOn | Yields},
		{SelectAlike, InProposals, k("w"), "", "Select all listed items of its kind, or the file's folder",
			LeadsOn | Yields},

		{FirstNews, InSoul, k("enter"), "", "Go to the first line of the news", Yields},
		{CheckMemory, InSoul, k("c"), "", "Go to the check of the memory", Yields},
		{ShowHealth, InSoul, k("!"), "", "Show the Health page", Yields},
		{ShowContext, InSoul, k("C"), "", "Show the Context page", Yields},
		{NextFile, InSoul, k("]", "l", "right"), "next page",
			"Next page: the three files, the last context, health", 0},
		{PrevFile, InSoul, k("[", "h", "left"), "", "Previous page", 0},

		{Release, InHolds, k("a"), "release", "Release the hold, on the record", decides},
		{Vouch, InHolds, k("i"), "acknowledge", "Type an acknowledgment for the hold", NeedsEnforcer | LeadsOn},
		{Edit, InSoul | InHolds | InMemory, k("e"), "edit", "Edit the file in $EDITOR, on the record", decides},
		{NewHabit, InHolds, k("n"), "new habit", "Write a new habit", NeedsEnforcer | LeadsOn},

		{Exact, InLogs, k("ctrl+x"), "", "Search for every word as typed, or for the best answers", Yields},
		{Promote, InLogs, k("p"), "promote", "Promote the entry, or merge the selected ones, into memory",
			NeedsEnforcer | LeadsOn},
		{Skip, InLogs, k("s"), "skip", "Skip the entry, or the selected ones", decides},
		{Unskip, InLogs, k("u"), "unskip", "Put a skipped entry back in review", decides},
		{Fold, InLogs, k("o"), "", "Unfold or fold a conversation; read a folded block", 0},
		{SkipSection, InLogs, k("S"), "skip section", "Skip the rest of the group, up to the next heading", decides},
		{Select, InLogs, k("space"), "select", "Select the entry, to merge or skip several", LeadsOn},
		{Earlier, InLogs, k("["), "earlier", "The day before", 0},
		{Later, InLogs, k("]"), "later", "The day after", 0},
		{SkipDay, InLogs, k("X"), "skip day", "Skip the rest of the day", decides},
		{Widen, InLogs, k("w"), "widen", "Widen the selection to the entry's whole section", 0},
		{Queue, InLogs, k("r"), "", "Review everything new, across days", 0},
		{Suggest, InLogs, k("i"), "", "Suggestions: what looks worth keeping, and why", 0},
		{Day, InLogs, k("d"), "", "Show the day that the entry is in", 0},

		{RestoreMemory, InMemory, k("R"), "restore",
			"Restore the file after an outside change, such as a sharp shrink", decides},
		{FitMemory, InMemory, k("p"), "", "Propose what to archive so that the memory fits its budget",
			NeedsEnforcer | LeadsOn | Yields},
		{ReplaceNote, InMemory, k("u"), "", "In the check, replace the note with the later line",
			decides | Yields},
		{ConfirmNote, InMemory, k("s"), "", "In the check, confirm that the note is still true",
			decides | Yields},
		{CheckMemory, InMemory, k("c"), "",
			"Check for outdated notes, duplicates, secrets and what is not loaded", Yields},
		{Reword, InMemory, k("r"), "reword", "Reword the note", NeedsEnforcer | LeadsOn},
		{Move, InMemory, k("m"), "move", "Move the note to another section or file", NeedsEnforcer | LeadsOn},
		{Retire, InMemory, k("x"), "retire", "Retire the note, or the selected ones; History keeps the text", decides},
		{Archive, InMemory, k("a"), "",
			"Archive the note, or the selected ones, to a topic file, and leave a pointer",
			NeedsEnforcer | LeadsOn | Yields},
		{SelectNote, InMemory, k("space"), "", "Select the note, table row or section", LeadsOn | Yields},
		{Sections, InMemory, k("S"), "", "List the sections with their size and age", Yields},
		{SelectNotes, InMemory, k("w"), "", "Select the note's whole section", LeadsOn | Yields},
		{FindKept, InMemory, k("t"), "files", "Find a topic file by name, or start a new one", Yields},
		{NextKept, InMemory, k("]"), "", "Next file", Yields},
		{PrevKept, InMemory, k("["), "", "Previous file", Yields},
		{ToSource, InMemory, k("o"), "source",
			"Open the topic file that the note names, or the log entry that it came from", 0},
		{Duplicates, InMemory, k("d"), "duplicates", "List the notes that say much the same", 0},
		{ClearMachine, InMemory, k("C"), "clear machine",
			"Clear OpenClaw's own promotions, with their markers", decides},
		{Budget, InMemory, k("b"), "budget", "Set how much of the memory the agent loads", NeedsEnforcer | LeadsOn},
		{WholeFile, InLogs | InMemory, k("f"), "whole file", "Read the whole file", 0},

		{UndoEvent, InHistory, k("u"), "undo this", "Reverse the selected event", decides},
		{Restore, InHistory, k("R"), "restore", "Restore a file as it was before or after the event",
			NeedsEnforcer | LeadsOn},
		{Kind, InHistory, k("f"), "kind", "Show one kind of event", NeedsEnforcer},
		{Forget, InHistory, k("D"), "", "Erase the event's stored content for good, " +
			"after listing the other events that hold the same text", NeedsEnforcer | LeadsOn},
		{Verify, InHistory, k("V"), "", "Verify the whole ledger", NeedsEnforcer},

		{Stops, InActivity, k("s"), "stops", "List only the calls that were stopped, or all again", Yields},
		{Earlier, InActivity, k("["), "earlier", "The last day before this one that has calls", Yields},
		{Later, InActivity, k("]"), "later", "The next day that has calls", Yields},
		{ToNotes, InActivity, k("o"), "notes", "Show what the session remembered, in its log", Yields},

		{Accept, InDigest, k("a"), "accept", "Accept the card: make its change to memory", decides | Yields},
		{RewordCard, InDigest, k("r"), "reword", "Change the card's words or their place, and accept it",
			NeedsEnforcer | LeadsOn | Yields},
		{Dismiss, InDigest, k("x"), "dismiss", "Dismiss the card for good", decides | Yields},
		{Finish, InDigest, k("W"), "finish week", "Finish: mark the rest of the period as reviewed", decides | Yields},
		{Draft, InDigest, k("d"), "draft", "Have your own model draft the cards, or cancel that", decides | Yields},
		{Sentences, InDigest, k("s"), "sentences", "Pick which sentences to keep", NeedsEnforcer | LeadsOn | Yields},
		{ToLog, InDigest, k("o"), "log", "Show the card's source in its log", Yields},
		{Drafter, InDigest, k("D"), "", "Choose another drafter", NeedsEnforcer | LeadsOn | Yields},

		{NextHunk, diffs, k("n"), "", "Next change in the diff", 0},
		{PrevHunk, diffs, k("N"), "", "Previous change in the diff", 0},
		{NextFile, diffs, k("]"), "", "Next file in the diff", 0},
		{PrevFile, diffs, k("["), "", "Previous file in the diff", 0},
		{Unfold, diffs, k("o"), "", "Unfold or fold the unchanged lines", 0},

		{Down, Everywhere, k("j", "down"), "", "Down", Moves},
		{Up, Everywhere, k("k", "up"), "", "Up", Moves},
		{Top, Everywhere, k("g", "home"), "", "To the top", Moves},
		{Bottom, Everywhere, k("G", "end"), "", "To the end", Moves},
		{PageDown, Everywhere, k("pgdown", "ctrl+f"), "", "Page down", Moves},
		{PageUp, Everywhere, k("pgup", "ctrl+b"), "", "Page up", Moves},
		{ScrollDown, Everywhere, k("J"), "", "Scroll the detail down", Moves},
		{ScrollUp, Everywhere, k("K"), "", "Scroll the detail up", Moves},
		{HalfDown, Everywhere, k("ctrl+d"), "", "Half a page down in the detail", Moves},
		{HalfUp, Everywhere, k("ctrl+u"), "", "Half a page up in the detail", Moves},
		{Open, Everywhere &^ InSoul, k("enter"), "read", "Read the selection in full", Moves},
		{Right, Everywhere &^ InSoul, k("l", "right"), "", "To the detail", Moves},
		{Left, Everywhere &^ InSoul, k("h", "left"), "", "To the list", Moves},
		{Back, Everywhere, k("esc"), "", "Back, or clear the filter", Moves},
		{NextPane, Everywhere, k("tab"), "", "Next pane", Moves},
		{PrevPane, Everywhere, k("shift+tab"), "", "Previous pane", Moves},
	}, paneKeys(), Map{
		{Undo, Everywhere, k("z"), "undo", "Undo the last thing done in this run", decides},
		{Filter, Everywhere &^ InSoul, k("/"), "filter", "Filter or search", 0},
		{Copy, Everywhere, k("y"), "", "Copy the selection", 0},
		{Source, Everywhere, k("v"), "", "Show Markdown as source, or rendered", 0},
		{Reveal, Everywhere, k("*"), "", "Reveal or mask secrets", 0},
		{Refresh, Everywhere, k("ctrl+r"), "", "Read everything again", 0},
		{Theme, Everywhere, k("T"), "", "Choose a theme", LeadsOn},
		{Palette, Everywhere, k(":"), "", "Find a command by name", 0},
		{Search, Everywhere, k("F"), "search", "Search the logs, the memory and the topic files", Yields},
		{Help, Everywhere, k("?"), "help", "Show the keys", 0},
		{Suspend, Everywhere, k("ctrl+z"), "", "Suspend; agents carry on", 0},
		{Quit, Everywhere, k("q"), "quit", "Quit; ctrl+c does too", 0},
	})
}

// Lookup returns the row that a key triggers in a pane.
func (m Map) Lookup(in Scope, key string) (Binding, bool) {
	for _, b := range m {
		if b.Scope&in != 0 && slices.Contains(b.Keys, key) {
			return b, true
		}
	}
	return Binding{}, false
}

// For returns the key to name in a sentence about an action.
func (m Map) For(act Action) string {
	for _, b := range m {
		if b.Action == act && len(b.Keys) > 0 {
			return b.Keys[0]
		}
	}
	return ":" + string(act)
}

// Is reports whether the key has any of these traits.
func (b Binding) Is(t trait) bool { return b.traits&t != 0 }

// Steers reports whether the key only goes up or down a list, or to another pane.
func (b Binding) Steers() bool {
	if b.Is(showsPane) {
		return true
	}
	// h and l are among the commonest letters.
	return b.Is(Moves) && b.Action != Left && b.Action != Right
}

// Selects reports whether the key adds rows to a selection, or takes them out.
func (b Binding) Selects() bool {
	return slices.Contains([]Action{Select, Widen, SelectItem, SelectAlike, SelectNote, SelectNotes}, b.Action)
}

// Global reports whether the key means the same in (nearly) every pane.
func (b Binding) Global() bool { return b.Scope|InSoul == Everywhere }

// CanBind reports whether a terminal can send a key of this name. ctrl+c always quits.
func CanBind(key string) bool {
	base := key
	for _, modifier := range []string{"ctrl+", "alt+", "shift+"} {
		base = strings.TrimPrefix(base, modifier)
	}
	if utf8.RuneCountInString(base) == 1 {
		return key != "ctrl+c" && key != "shift+"+base && base != " " && redact.SafeLine(base) == base
	}
	const named = "up down left right home end pgup pgdown enter tab esc space backspace delete insert f1 f2 f3 " +
		"f4 f5 f6 f7 f8 f9 f10 f11 f12"
	return slices.Contains(strings.Fields(named), base)
}
