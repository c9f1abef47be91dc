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

// otherTool judges a tool that no table knows, such as an MCP server's, by the verbs in its name.
func (x *examination) otherTool() {
	x.guard.Work()
	if code := x.call.Command; code != "" {
		// Whether this is shell or another language is not known, so it is read as both.
		x.tracer.Program(code)
		x.tracer.Shell().TryScript(code)
	}
	if x.guard.namesPrivate(x.call.Input) {
		x.found.add(usesPrivate())
	}
	words := patterns.NameWords(x.call.Tool)
	says := func(verbs ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(verbs, word) })
	}
	if x.call.Command == "" && says("exec", "execute", "run", "shell", "bash", "terminal", "process", "ssh") {
		for _, command := range x.matcher.Arguments("command", "cmd") {
			x.tracer.Shell().TryScript(command)
		}
	}
	if says("copy", "cp") && x.followAs("cp", "-R") || says("move", "rename", "mv") && x.followAs("mv") {
		return
	}
	// One that deletes lines or renames a symbol leaves the file in place.
	isPartial := says("line", "lines", "symbol", "block", "section", "regex")
	for _, name := range x.call.Paths {
		name = x.env.ExpandHome(name)
		switch {
		case isPartial && says("delete", "remove", "move", "rename"):
			x.guard.Write(name)
		case says("delete", "remove", "rm"):
			x.guard.Change(name, programs.RemovingTree)
		case says("trash"):
			x.guard.Change(name, programs.Discarding)
		case says("move", "rename", "mv"):
			x.guard.Change(name, programs.MovingAway)
		case says("write", "overwrite", "create", "save", "put", "update") && !isPartial &&
			!says("append", "insert", "patch") && x.givesWholeText():
			x.writeWhole(name)
		case says("write", "edit", "create", "append", "replace", "patch", "save", "update",
			"insert", "link", "truncate"):
			x.guard.Write(name)
		default:
			x.guard.Read(name)
			reads := says("read", "get", "list", "search", "find", "view", "stat", "info", "grep", "tree")
			if !reads && x.guard.isGuardedFile(name) {
				x.found.add(toolMayChangeGuarded(), x.call.Tool, name)
			}
		}
	}
}

// followAs judges a tool that has a source and a destination as the command that does the same.
func (x *examination) followAs(argv ...string) bool {
	from := x.matcher.Arguments("source", "source_path", "sourcePath", "src", "old_path")
	to := x.matcher.Arguments("destination", "destination_path", "destinationPath", "dest", "dst", "new_path")
	if len(from) != 1 || len(to) != 1 {
		return false
	}
	x.tracer.Shell().Run(append(argv, "--", x.env.ExpandHome(from[0]), x.env.ExpandHome(to[0])), nil)
	return true
}

// givesWholeText reports whether a tool's arguments hold a file's text, and do not say to add it to what is there.
func (x *examination) givesWholeText() bool {
	adds := func(value string) bool { return value == "true" || value == "a" || strings.HasSuffix(value, "pend") }
	return x.matcher.Arguments("content", "contents", "text", "file_text", "data") != nil &&
		!slices.ContainsFunc(x.matcher.Arguments("mode", "append", "operation"), adds)
}

// writeWhole judges a tool's replacing of a file. All of its input stands for the new text, which is
// near enough to tell whether the old is lost, but not to make a proposal of.
func (x *examination) writeWhole(name string) {
	if x.guard.isGuardedFile(name) {
		x.guard.Write(name)
		return
	}
	x.guard.Edit(model.Edit{Op: model.EditWrite, Path: name, Content: x.call.Input})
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
