package judge

import (
	"path"
	"slices"
	"strings"
	"sync"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/judge/patterns"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// examination is the judging of one call. It joins the three stages.
type examination struct {
	judge   *Judge
	env     *shell.Env
	call    model.Call
	found   findings
	tracer  *programs.Tracer
	guard   guard
	matcher matcher
}

func (j *Judge) newExamination(call model.Call) *examination {
	x := &examination{judge: j, env: j.env, call: call}
	dir := path.Clean(shell.Absolute(j.env.Workspace, j.env.ExpandHome(call.Cwd)))
	x.tracer = programs.NewTracer(j.env, j.host, dir, len(call.Command), &x.guard)
	sh := x.tracer.Shell()
	x.guard = guard{
		config: &j.Config,
		places: j.places,
		env:    j.env,
		found:  &x.found,
		logs:   logGuard{examination: x},
		budget: &sh.Budget,
		state:  &sh.State,
		disk:   &sh.Disk,
	}
	x.guard.project = sync.OnceValue(func() project { return x.guard.findProject(dir) })
	x.matcher = matcher{
		Subject: patterns.Subject{Call: &x.call, Used: &x.found.Uses, Tracer: x.tracer, Budget: &sh.Budget},
		judge:   j,
		rules:   &j.rules,
		found:   &x.found,
	}
	return x
}

// examine works out what the call would do.
func (x *examination) examine() {
	call := x.call
	x.found.tool = call.Tool
	x.found.lookForSecret(call.Command)
	if call.Kind == model.ToolFamiliar && strings.HasSuffix(call.Tool, "remember") {
		// The enforcer masks a note, so only a rule of the person's can mind what is in it.
		x.found.secret = len(redact.Credentials("", call.Input)) > 0
	} else {
		x.found.lookForSecret(call.Input)
	}
	switch call.Kind {
	case model.ToolFamiliar, model.ToolDiscovery:
	case model.ToolShell:
		x.tracer.CommandLine(call.Command)
		x.examineEmptied()
	case model.ToolRead:
		for _, name := range call.Paths {
			x.guard.Read(shell.Wildcards(x.env.ExpandHome(name)))
		}
	case model.ToolWrite, model.ToolEdit, model.ToolPatch:
		x.guard.Work()
		if len(call.Edits) == 0 {
			for _, name := range call.Paths {
				x.guard.Write(x.env.ExpandHome(name))
			}
		}
		if len(call.Edits) == 0 && strings.Contains(call.Command, "*** Begin Patch") {
			x.tracer.ApplyPatch(call.Command)
		}
	default:
		x.otherTool()
	}
	for _, edit := range call.Edits {
		x.guard.Edit(edit)
	}
	x.guard.logs.finish()
	x.guard.losePiecemeal()
	x.matcher.raiseLosses()
}

// ruling weighs all that was found: a denial beats a question, and the person's rules are cited
// before ours.
func (x *examination) ruling() Ruling {
	ruling, refused := x.denial()
	if !refused {
		ruling, refused = x.withCredentials(x.question())
	}
	if !refused {
		ruling = Ruling{Verdict: x.matcher.allowance(), Free: !x.found.Busy}
	}
	ruling.Terminals = x.tracer.Terminals()
	ruling.Changes = x.found.changed()
	if !refused {
		return ruling
	}
	ruling.Blocked = x.found.blocked
	ruling.Reason = redact.Mask(ruling.Reason)
	ruling.Rule = redact.Mask(ruling.Rule)
	return ruling
}

func (x *examination) denial() (ruling Ruling, denied bool) {
	ruling.Verdict, denied = x.matcher.deniedByRule()
	switch {
	case denied:
	case x.found.denial.Effect != "":
		ruling.Verdict = x.found.denial
		ruling.Offered = x.offered()
	case len(x.found.proposed) > 0:
		ruling.Verdict, ruling.Propose = x.proposal()
	default:
		return ruling, false
	}
	return ruling, true
}

func (x *examination) question() (ruling Ruling, asked bool) {
	// Matching can use up the budget, which is a question of ours.
	theirs := x.matcher.askingRule()
	ours := x.found.question
	if theirs == nil {
		return Ruling{Verdict: ours}, ours.Effect != ""
	}
	ruling.Verdict = theirs.verdict()
	if ours.Effect != "" {
		// Allowing the pattern would not lift our question, so it is not offered.
		ruling.Reason += " " + ours.Reason
	} else {
		ruling.Pattern = x.matcher.liftingEntry(theirs)
	}
	return ruling, true
}

// proposal refuses the edits of editable files and hands them on. It never asks:
// an approved action would let the write through past the gates.
func (x *examination) proposal() (model.Verdict, []model.Edit) {
	verdict := model.Verdict{Effect: model.Deny, Layer: model.LayerWard, Rule: ruleEditable}
	verdict.Reason = shown(x.found.proposed[0].Path) + " changes only through a proposal."
	if x.found.secret {
		verdict.Reason += " This change holds a literal credential: " +
			"name an environment variable in its place, and make the edit again."
		return verdict, nil
	}
	if x.found.direct || len(x.tracer.Commands()) > 1 {
		verdict.Reason += " Nothing else in this call was done: send the rest by itself."
	}
	return verdict, x.found.proposed
}

// changed lists the paths that the call would write or remove, less devices and names that only a run would tell.
func (f *findings) changed() []string {
	var paths []string
	for _, abs := range f.Writes {
		if !shell.IsUnknown(abs) && !strings.HasPrefix(abs, "/dev/") {
			paths = append(paths, shell.Plain(abs))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
