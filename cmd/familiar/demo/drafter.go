package demo

import "familiar/memory/drafter"

// Drafter stands in for the person's model. Its name and its consent question both say that it is a script.
func Drafter() drafter.Program {
	return drafter.Scripted(drafter.Cue{
		Source: "never answer companies yourself", Section: "Noor", Why: "a standing rule",
		Text: "Never answer a company, even to say no. Show its message to Noor.",
	}, drafter.Cue{
		Source: "half of the Haddad beans", Note: "exists nowhere else", Why: "the beans are now in two places",
		Text: "The Haddad broad bean is her grandmother's. Half of the beans live at Noor's sister's flat, " +
			"in case of fire. Never lend below 60 seeds.",
	}, drafter.Cue{
		Source: "newcomers may take three packets", Section: "Members", Why: "a decision that stands",
		Text: "Newcomers may take three packets at a swap without bringing any.",
	}, drafter.Cue{
		Source: "listed under her husband's name", Section: "Members", Why: "a member's wish",
		Text: "List Mrs Adeyemi's marigolds under her husband's name, Samuel.",
	}, drafter.Cue{
		Source: "table plan as a list", Section: "Noor", Why: "a preference",
		Text: "Give the table plan as a list and not a drawing, so that she can read it aloud.",
	}, drafter.Cue{
		Source: "only seals if you push", Section: "Lessons", Why: "prevents a damp cabinet",
		Text: "The cabinet door only seals if you push its bottom corner.",
	}, drafter.Cue{
		// The brand is not in the log, to show how such a name is marked.
		Source: "62 mm continuous tape", Section: "Lessons", Why: "prevents a jam",
		Text: "The Brother label printer takes only 62 mm continuous tape. Die-cut rolls jam it.",
	})
}
