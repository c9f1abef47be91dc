package wire

import (
	"strings"

	"familiar/model/words"
)

// Forget erases the content that the ledger stores for an event.
const Forget Method[ForgetParams, Forgetting] = "forget"

// ForgetParams names an event, and says how far to follow its text.
// Secrets and pruned notes go from every event that holds them in any case.
type ForgetParams struct {
	ID string `json:"id"`
	// Everywhere erases the rest of its text from the other events too.
	Everywhere bool `json:"everywhere,omitempty"`
	// Matching makes its text the lines that it added or removed and that contain this, and implies Everywhere.
	Matching string `json:"matching,omitempty"`
	// DryRun only says what would happen.
	DryRun bool `json:"dry_run,omitempty"`
}

// Forgetting is what a forget did, or would do.
type Forgetting struct {
	Receipt
	// Summary is that of the forgotten event.
	Summary string `json:"summary"`
	// Also lists the other events of the same item, which are forgotten with it.
	Also []string `json:"also"`
	// Text is the start of the event's text, masked; Lines counts all of it.
	Text  []string `json:"text"`
	Lines int      `json:"lines"`
	// Others are the other events that hold some of that text, oldest first.
	Others []Holder `json:"others"`
	// InFiles lists the files that still have some of it, or wait to. Their present versions are kept whole.
	InFiles []string `json:"in_files"`
	// Drafts are the files of unsaved edits, in the state folder, that lose lines as the other events do.
	Drafts []string `json:"drafts"`
}

// Holder is an event that holds text of a forgotten one.
type Holder struct {
	Event   string `json:"event"`
	Summary string `json:"summary"`
	// Erased is what this forget takes from it, and Kept what it leaves.
	Erased Amount `json:"erased"`
	Kept   Amount `json:"kept"`
}

// Amount counts lines of text, and versions of binary files, which go whole or not at all.
type Amount struct {
	Lines    int `json:"lines"`
	Binaries int `json:"binaries"`
}

// Keepers returns the ids of the events that hold some of the text afterwards.
func (f Forgetting) Keepers() []string {
	var ids []string
	for _, other := range f.Others {
		if other.Kept != (Amount{}) {
			ids = append(ids, other.Event)
		}
	}
	return ids
}

// Fate says in a few words what becomes of the text in this event.
func (h Holder) Fate() string {
	switch {
	case h.Kept == Amount{}:
		return "loses " + h.Erased.String()
	case h.Erased == Amount{}:
		return "keeps " + h.Kept.String()
	}
	return "loses " + h.Erased.String() + ", keeps " + h.Kept.String()
}

func (a Amount) String() string {
	var parts []string
	if a.Lines > 0 {
		parts = append(parts, words.Count(a.Lines, "line"))
	}
	if a.Binaries > 0 {
		parts = append(parts, words.Count(a.Binaries, "binary version"))
	}
	return strings.Join(parts, " and ")
}
