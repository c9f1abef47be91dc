package core

import (
	"time"

	"familiar/model"
)

// ShowDay asks the Activity pane for the sessions of the day that a moment is in.
type ShowDay struct{ At time.Time }

// ShowSession asks the Activity pane for a session's calls, by our id of it or the harness's.
type ShowSession struct{ Name string }

// ShowRule asks the Holds pane for the rule that a verdict cites.
type ShowRule struct {
	Layer model.Layer
	Rule  string
}
