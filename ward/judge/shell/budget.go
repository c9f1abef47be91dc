package shell

import "familiar/model"

// The work that one call may cause, in bytes of text handled.
const (
	baseBudget    = 8 << 20
	budgetPerByte = 16
)

// What some kinds of work take from the Budget.
const (
	// StepCost is for a statement, a command or the like.
	StepCost = 64
	// DiskCost is for a look at one file's name.
	DiskCost = 256
	// RegexpCost is for compiling a short regular expression.
	RegexpCost = 16 * DiskCost
	// FileCost is for reading a whole file, such as an archive.
	FileCost = baseBudget / 8
)

// MaxRegexpBytes is the longest regular expression that is tried.
const MaxRegexpBytes = 120

// Budget bounds the work and the nesting of one call. Without it, loops, braces and
// variables could multiply a short command without end.
type Budget struct {
	effects Effects
	left    int
	depth   int
}

// Spend takes work from the budget and reports whether to go on.
func (b *Budget) Spend(cost int) bool {
	b.left -= cost
	if b.left < 0 {
		b.effects.Raise(TooMuch, "")
	}
	return b.left >= 0
}

// exhaust gives up on the call, as one that is too large to follow.
func (b *Budget) exhaust() { b.Spend(b.left + 1) }

// Enter goes one level deeper, if it may; the caller then defers Leave.
func (b *Budget) Enter() bool {
	if b.depth >= model.MaxCommandDepth {
		b.tooDeep()
		return false
	}
	b.depth++
	return true
}

// Leave goes back up the level that Enter went down.
func (b *Budget) Leave() { b.depth-- }

func (b *Budget) tooDeep() {
	b.effects.Raise(TooDeep, "")
	b.left = -1
}
