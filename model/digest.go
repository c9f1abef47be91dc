package model

// CardOp is what a card of the digest would do to memory.
type CardOp string

// The things that a card can do.
const (
	CardAdd     CardOp = "add"
	CardReplace CardOp = "replace"
	CardRetire  CardOp = "retire"
)

// Card is one proposed change, as it is stored. What the person decided is the [Mark] on its ID,
// so undo has only a mark to clear.
type Card struct {
	ID      string `json:"id"`
	Op      CardOp `json:"op"`
	Text    string `json:"text,omitempty"`
	Section string `json:"section,omitempty"`
	// Note and Sources are ids. They come from the words, so a card lapses when those change.
	Note        string   `json:"note,omitempty"`
	Sources     []string `json:"sources"`
	Reasons     []string `json:"reasons,omitempty"`
	Drafter     string   `json:"drafter,omitempty"`
	Unsupported []string `json:"unsupported,omitempty"`
}

// Hand is the cards that were dealt for some log entries. It is stored at the first decision,
// so that deciding one card neither changes the others nor draws another.
type Hand struct {
	Drafted bool `json:"drafted,omitempty"`
	// Days is the length of a period that the person chose, or zero.
	Days    int      `json:"days,omitempty"`
	Entries []string `json:"entries,omitempty"`
	Cards   []Card   `json:"cards,omitempty"`
	// Spent is how many of the first cards belong to the digest before, and are kept for undo.
	Spent int `json:"spent,omitempty"`
}

// Dismissal is what is remembered of a dismissed card, to know it again in other words.
type Dismissal struct {
	Card    string   `json:"card"`
	Note    string   `json:"note,omitempty"`
	Sources []string `json:"sources"`
	// Texts are its own words and those of its first source.
	Texts []string `json:"texts,omitempty"`
}

// Finish is the end of a digest. It counts while its ID is marked.
type Finish struct {
	ID  string `json:"id"`
	Day string `json:"day"`
}

// DigestState is all that is stored of the digest, beside the marks.
type DigestState struct {
	Offline   Hand        `json:"offline"`
	Drafted   Hand        `json:"drafted"`
	Dismissed []Dismissal `json:"dismissed,omitempty"`
	Finished  []Finish    `json:"finished,omitempty"`
}

// WithoutWords returns the state with only its ids.
func (s DigestState) WithoutWords() DigestState {
	bare := DigestState{Finished: s.Finished}
	for _, dismissal := range s.Dismissed {
		dismissal.Texts = nil
		bare.Dismissed = append(bare.Dismissed, dismissal)
	}
	return bare
}
