package model

// Allowance is how much of MEMORY.md the agent loads, in UTF-16 units.
type Allowance struct {
	Limit int `json:"limit"`
	// Source says in words where the limit comes from.
	Source string `json:"source,omitempty"`
	// DropsMiddle means that past the limit the middle is lost, as in OpenClaw; otherwise the end is.
	DropsMiddle bool `json:"drops_middle,omitempty"`
}

// DefaultAllowance holds where nothing says otherwise. It is OpenClaw's cap for one file.
func DefaultAllowance() Allowance {
	return Allowance{Limit: 20_000, Source: "the default", DropsMiddle: true}
}
