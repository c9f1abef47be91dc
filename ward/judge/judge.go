// Package judge decides whether an agent's tool call may run. It reads a shell
// command as the shell would, without running any of it, and holds what the call
// would do against the person's rules and against the few that are always on.
package judge

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"familiar/model"
	"familiar/model/redact"
)

// Config is what a Judge knows of one workspace.
type Config struct {
	Paths model.Paths
	Home  string
	// Class says how the ward treats a file, and Below the most guarded class under a folder.
	Class, Below func(rel string) model.Class
	MemoryFile   string
	// MemoryFree lets the agent write the memory file, as it may with no ward.
	MemoryFree bool
	// Guarded lists the protected and editable files that exist, relative to the workspace.
	Guarded []string
	// Programs are the absolute paths of our own executables.
	Programs []string
	// PID is the enforcer's process.
	PID   int
	Rules []model.Rule
	// Allowed are the patterns that the person let through "from now on". They lift only a rule that asks.
	Allowed []string
}

// Ruling is a verdict, with what the enforcer needs to act on it.
type Ruling struct {
	model.Verdict
	// Blocked lists the protected files that the call tried to change.
	Blocked []string
	// Propose holds the call's edits of editable files, with workspace-relative
	// paths. It is set only when nothing else denies the call.
	Propose []model.Edit
	// Free marks an allowed read, discovery or lone acknowledgment: not counted, not held.
	Free bool
	// Pattern is what allowing an Ask "from now on" would allow; empty if that cannot lift it.
	Pattern string
}

// Judge is immutable and safe for concurrent use.
type Judge struct {
	Config
	places  places
	rules   ruleBook
	parsers *sync.Pool
}

// New returns a judge for one state of the workspace's rules and guarded files.
func New(config Config) *Judge {
	config.MemoryFile = cmp.Or(config.MemoryFile, model.MemoryFile)
	return &Judge{
		Config:  config,
		places:  newPlaces(config),
		rules:   newRuleBook(config),
		parsers: &sync.Pool{New: func() any { return syntax.NewParser() }},
	}
}

// Judge rules on a call. It changes nothing.
func (j *Judge) Judge(call model.Call) Ruling {
	if call.Kind == "" {
		call.Kind = KindOf(call.Tool)
	}
	if len(call.Command) > model.MaxCommandBytes {
		tooLarge := model.TooLargeError{What: "The command", Limit: model.MaxCommandBytes}
		return Ruling{Verdict: model.Verdict{Effect: model.Deny, Layer: model.LayerBuiltin, Rule: ruleLimit, Reason: tooLarge.Error() + "."}}
	}
	h := &hearing{Judge: j, call: call, budget: baseBudget + budgetPerByte*len(call.Command)}
	h.dirs = []string{path.Clean(absolute(j.Paths.Workspace, j.tilde(call.Cwd)))}
	h.examine()
	return h.ruling()
}

// The names of the rules that are always on, as `familiar explain` shows them.
const (
	ruleProtected  = "protected file"
	ruleEditable   = "editable file"
	ruleDestroy    = "destruction"
	ruleWiring     = "hook wiring"
	rulePrivate    = "ledger and person socket"
	ruleEnforcer   = "enforcer process"
	rulePerson     = "person's command"
	ruleLimit      = "limit"
	ruleCredential = "literal credential"
	ruleScript     = "inline script"
	ruleTerminal   = "another terminal"
	ruleUnparsed   = "cannot be parsed"
	ruleUnseen     = "cannot be seen into"
	ruleOrdinary   = "ordinary work"
	ruleReading    = "only reads"
)

// The work that one call may cause, in bytes of text handled. Loops, braces and
// variables can multiply a short command without end.
const (
	baseBudget    = 8 << 20
	budgetPerByte = 16
	stepCost      = 64
	diskCost      = 256
)

// hearing is the judging of one call: what it would do, and what is wrong with that.
type hearing struct {
	*Judge
	shell
	call model.Call

	commands []*command
	// reads and writes are the absolute paths that the call names, for patterns to match.
	reads, writes []string
	// busy is set once the call does more than read.
	busy   bool
	secret bool

	denial, question model.Verdict
	blocked          []string
	proposed         []model.Edit
	// direct is set when the call also edits files that need no proposal.
	direct bool

	depth, budget int
}

func (h *hearing) deny(layer model.Layer, rule, format string, args ...any) {
	outranks := rule == ruleProtected && h.denial.Rule == ruleEditable || layer == model.LayerWard && h.denial.Layer == model.LayerBuiltin && h.denial.Rule != ruleDestroy
	if h.denial.Effect == "" || outranks {
		h.denial = model.Verdict{Effect: model.Deny, Layer: layer, Rule: rule, Reason: fmt.Sprintf(format, args...)}
	}
}

func (h *hearing) ask(rule, format string, args ...any) {
	if h.question.Effect == "" {
		h.question = model.Verdict{Effect: model.Ask, Layer: model.LayerBuiltin, Rule: rule, Reason: fmt.Sprintf(format, args...)}
	}
}

// spend takes work from the budget and reports whether to go on.
func (h *hearing) spend(cost int) bool {
	if h.budget -= cost; h.budget < 0 {
		h.ask(ruleUnseen, "This call expands to too much to be checked. Split it, or narrow its loops, braces and wildcards.")
	}
	return h.budget >= 0
}

// enter goes one level deeper, if it may; the caller then defers leave.
func (h *hearing) enter() bool {
	if h.depth >= model.MaxCommandDepth {
		h.tooDeep()
		return false
	}
	h.depth++
	return true
}

func (h *hearing) leave() { h.depth-- }

func (h *hearing) tooDeep() {
	h.deny(model.LayerBuiltin, ruleLimit, "The command is nested past the limit of %d levels; flatten or split it.", model.MaxCommandDepth)
	h.budget = -1
}

// ruling weighs all that was found: a denial beats a question, and the person's rules are cited before ours.
func (h *hearing) ruling() Ruling {
	ruling := Ruling{Blocked: h.blocked}
	if verdict, denied := h.deniedByRule(); denied {
		ruling.Verdict = verdict
	} else if h.denial.Effect != "" {
		ruling.Verdict = h.denial
	} else if len(h.proposed) > 0 {
		ruling.Verdict, ruling.Propose = h.proposal()
	} else if rule := h.firstMatch(&h.rules.ask); rule != nil {
		ruling.Verdict = rule.verdict()
		if h.question.Effect == "" && rule.Check == model.CheckPattern && rule.Layer == model.LayerPolicy {
			ruling.Pattern = rule.Pattern
		}
		if h.question.Effect != "" {
			ruling.Reason += " " + h.question.Reason
		}
	} else if h.question.Effect != "" {
		ruling.Verdict = h.question
	} else {
		ruling.Verdict = h.allowance()
		ruling.Free = !h.busy
		return ruling
	}
	ruling.Reason = redact.Mask(ruling.Reason)
	ruling.Rule = redact.Mask(ruling.Rule)
	return ruling
}

// proposal refuses the edits of editable files and hands them on. It never asks:
// an approved action would let the write through past the gates.
func (h *hearing) proposal() (model.Verdict, []model.Edit) {
	verdict := model.Verdict{Effect: model.Deny, Layer: model.LayerWard, Rule: ruleEditable}
	verdict.Reason = shown(h.proposed[0].Path) + " changes only through a proposal."
	if h.secret {
		verdict.Reason += " This change holds a literal credential: name an environment variable in its place, and make the edit again."
		return verdict, nil
	}
	if h.direct || len(h.commands) > 1 {
		verdict.Reason += " Nothing else in this call was done: send the rest by itself."
	}
	return verdict, h.proposed
}

func (h *hearing) block(rel string) {
	if len(h.blocked) < model.MaxProposalFiles && !slices.Contains(h.blocked, rel) {
		h.blocked = append(h.blocked, rel)
	}
}
