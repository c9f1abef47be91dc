package curate

import (
	"slices"

	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/model/redact"
)

// Options is what the person has agreed to, and what was read from disk beforehand.
type Options struct {
	// Masker finds the secrets. With Redact they are masked; without it, a text with one is refused.
	Masker redact.Masker
	Redact bool
	// ResolveDates writes dates in place of words such as "yesterday".
	ResolveDates bool
	// Damage is [logs.DamageOf] the change's sources. A change with no sources leaves it zero.
	Damage logs.Damage
}

// Outcome is what a change would do, and what to tell the person before they decide.
type Outcome struct {
	// Edit.Change is the change as it should be sent: its words vetted, and its ids whole.
	Edit
	// Cost is the units of the budget that it takes; negative if it frees some.
	Cost int
	// Similar is the note that is being reworded, or else the nearest duplicate of a new one, or nil.
	Similar *notes.Note
	// Dates are the words in the text that will mislead later.
	Dates []RelativeDate
	// NewSection means that the edit creates its section.
	NewSection bool
}

// Plan works out what a change would do to doc, the content of a memory file. If the words are
// sound but the edit is refused, the Outcome that comes with the error still has Similar and Dates.
func Plan(doc []byte, change Change, options Options) (Outcome, error) {
	change, err := Vet(change, options)
	if err != nil {
		return Outcome{}, err
	}
	parsed := notes.Parse(doc)
	named, err := parsed.Find(change.Notes)
	if err != nil {
		return Outcome{}, err
	}
	change.Notes = nil
	for _, note := range named {
		change.Notes = append(change.Notes, note.ID)
	}

	outcome := Outcome{Dates: RelativeDates(change.Text, change.Sources)}
	if change.Op == OpReword && len(named) > 0 {
		outcome.Similar = &named[0]
	} else if change.Op == OpAdd {
		if matches := suggest.Similar(parsed, change.Text); len(matches) > 0 {
			outcome.Similar = &matches[0].Note
		}
	}
	if outcome.Edit, err = Apply(doc, change); err != nil {
		return outcome, err
	}
	outcome.Cost = notes.Cost(doc, outcome.Content)
	isItsSection := func(s notes.Section) bool { return s.Name == outcome.Section }
	outcome.NewSection = outcome.Section != "" && !slices.ContainsFunc(parsed.Sections, isItsSection)
	return outcome, nil
}

// Vet returns a change with its words as memory keeps them. It refuses garbled text,
// and a secret that the person has not agreed to redact.
func Vet(change Change, options Options) (Change, error) {
	if err := options.Damage.Check(change.Text + "\n" + change.Section); err != nil {
		return Change{}, err
	}
	// An invisible character may split a secret, so those go first.
	change.Text = notes.Readable(change.Text)
	change.Section = notes.Readable(change.Section)
	if options.ResolveDates {
		var err error
		if change.Text, err = ResolveDates(change.Text, change.Sources); err != nil {
			return Change{}, err
		}
	}
	masker := options.Masker
	if !options.Redact && len(masker.Find(change.Text))+len(masker.Find(change.Section)) > 0 {
		return Change{}, secretIn(change)
	}
	change.Text = masker.Mask(change.Text)
	change.Section = masker.Mask(change.Section)
	return change, nil
}

func secretIn(change Change) error {
	subject := "the text"
	if len(change.Sources) > 0 {
		subject = change.Sources[0].ID
	}
	return model.Errorf("%s holds a secret, and memory goes to the model on every call", subject).
		WithCode(model.CodeSecret).
		WithHint("reword it with --text, or accept the redaction with --redact")
}
