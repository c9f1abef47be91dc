package model

// Unit is what a limit counts, and the word for it.
type Unit string

// The units of a limit. CodeUnits are UTF-16 units, as JavaScript counts a text's length.
const (
	CodeUnits  Unit = "units"
	Characters Unit = "characters"
	Bytes      Unit = "bytes"
	Lines      Unit = "lines"
)

// Allowance is how much of a kept file the agent loads.
type Allowance struct {
	Limit int `json:"limit"`
	// Unit is that of Limit. Empty means CodeUnits.
	Unit Unit `json:"unit,omitempty"`
	// Lines, if set, is a second limit, as Claude Code has. Front matter and comments then count towards neither.
	Lines int `json:"lines,omitempty"`
	// Source says in words where the limit comes from.
	Source string `json:"source,omitempty"`
	// DropsMiddle means that past the limit the middle is lost, as in OpenClaw; otherwise the end is.
	DropsMiddle bool `json:"drops_middle,omitempty"`
	// Whole means that nothing is lost past the limit, and that a Limit of zero is no limit.
	Whole bool `json:"whole,omitempty"`
}

// DefaultAllowance holds where nothing says otherwise. It is OpenClaw's cap for one file.
func DefaultAllowance() Allowance {
	return Allowance{Limit: 20_000, Source: "the default", DropsMiddle: true}
}
