package curate

import (
	"cmp"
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
	// Also is what it does to files other than Edit.File.
	Also []model.Change
	// Cost is the units of the budget that it takes; negative if it frees some.
	Cost int
	// Similar is the note that is being reworded, or else the nearest duplicate of a new one, or nil.
	Similar *notes.Note
	// Dates are the words in the text that will mislead later.
	Dates []RelativeDate
	// NewSection means that the edit creates its section.
	NewSection bool
}

// Plan makes a change, and says what the person should know of it. If the words are sound
// but the edit is refused, the Outcome that comes with the error still has Similar and Dates.
func (s *Step) Plan(change Change, options Options) (Outcome, error) {
	change, err := Vet(change, options)
	if err != nil {
		return Outcome{}, err
	}
	change, named, err := s.resolve(change)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Dates: RelativeDates(change.Text, change.Sources)}
	switch change.Op {
	case OpReword:
		outcome.Similar = &named[0]
	case OpAdd:
		target, _ := s.Document(cmp.Or(change.File, s.layout.Main)) // the edit reports a file that cannot be read
		if matches := suggest.Similar(target, change.Text); len(matches) > 0 {
			outcome.Similar = &matches[0].Note
		}
	}
	made, err := s.apply(change, named)
	if err != nil {
		return outcome, err
	}
	outcome.Edit = made.Edit
	outcome.Change = change
	var alone Step
	for _, edit := range made.Edits {
		alone.record(edit)
	}
	for _, file := range alone.Changes() {
		if file.Path != outcome.File {
			outcome.Also = append(outcome.Also, file)
			continue
		}
		outcome.Before = file.Before
		outcome.Content = file.After
	}
	outcome.Cost = notes.Cost(outcome.Before, outcome.Content)
	isItsSection := func(s notes.Section) bool { return s.Name == outcome.Section }
	outcome.NewSection = outcome.Section != "" &&
		!slices.ContainsFunc(outcome.syntax.Parse(outcome.Before).Sections, isItsSection)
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
