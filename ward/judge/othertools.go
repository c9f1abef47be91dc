package judge

import (
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/judge/patterns"
	"familiar/ward/judge/programs"
)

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
	x.toolPaths(says)
}

// toolPaths judges what such a tool does to the files that it names.
func (x *examination) toolPaths(says func(verbs ...string) bool) {
	if says("move", "copy") && says("message", "messages", "email", "card", "task", "issue") {
		return // its source and destination are mailboxes or lists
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
