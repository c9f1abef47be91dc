package model

// Altered says how the two sides of a stored change differ from the originals.
type Altered struct {
	Before Erasure `json:"before,omitzero"`
	After  Erasure `json:"after,omitzero"`
}

// Erasure is what `familiar forget` did to a stored version. The zero value is nothing.
type Erasure struct {
	// By is the first forget event that altered it.
	By string `json:"by"`
	// Whole means that nothing of it is left; otherwise it lacks some lines.
	Whole bool `json:"whole,omitempty"`
	// Superseded means that no forget did it: By is a waiting item that let go of this revision
	// when it got a later one.
	Superseded bool `json:"superseded,omitempty"`
}

// Gone reports whether nothing is left of one side.
func (a Altered) Gone() bool { return a.Before.Whole || a.After.Whole }

func (a Altered) caveats() []string {
	const warning = "Not the original: "
	if a.Before == a.After {
		return []string{warning + a.Before.Of("both versions")}
	}
	var caveats []string
	if a.Before.By != "" {
		caveats = append(caveats, warning+a.Before.Of("the earlier version"))
	}
	if a.After.By != "" {
		caveats = append(caveats, warning+a.After.Of("the later version"))
	}
	return caveats
}

// Of says what was done to a version.
func (e Erasure) Of(version string) string {
	if e.Superseded {
		return e.By + " changed again while it waited, so the ledger let go of " + version
	}
	if e.Whole {
		return "forget (" + e.By + ") erased " + version
	}
	return "forget (" + e.By + ") erased lines from " + version
}
