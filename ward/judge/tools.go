package judge

import (
	"slices"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/model/redact"
)

// KindOf returns what a tool does from its name alone, for clients that send nothing more.
func KindOf(tool string) model.ToolKind {
	switch strings.ToLower(tool) {
	case "bash", "sh", "shell", "terminal", "exec", "exec_command", "execute_bash", "execute_command", "local_shell", "monitor", "run_command", "run_shell_command", "run_terminal_cmd":
		return model.ToolShell
	case "write", "write_file", "create_file", "delete", "delete_file":
		return model.ToolWrite
	case "edit", "edit_file", "multiedit", "notebookedit", "replace", "str_replace":
		return model.ToolEdit
	case "patch", "apply_patch":
		return model.ToolPatch
	case "read", "read_file", "read_many_files", "view_image", "ls", "list_directory", "glob", "grep", "grep_search", "search_files", "web_search", "websearch", "web_extract":
		return model.ToolRead
	case "toolsearch", "tool_search":
		return model.ToolDiscovery
	}
	return model.ToolOther
}

// examine works out what the call would do.
func (h *hearing) examine() {
	call := h.call
	h.lookForSecret(call.Command)
	h.lookForSecret(call.Input)
	switch call.Kind {
	case model.ToolFamiliar, model.ToolDiscovery:
	case model.ToolShell:
		h.commandLine(call.Command)
	case model.ToolRead:
		for _, name := range call.Paths {
			h.read(wildcards(h.tilde(name)))
		}
	case model.ToolWrite, model.ToolEdit, model.ToolPatch:
		h.busy = true
		if len(call.Edits) == 0 {
			for _, name := range call.Paths {
				h.change(h.tilde(name), writing)
			}
		}
		if len(call.Edits) == 0 && strings.Contains(call.Command, patchEnvelope) {
			h.applyPatch(call.Command)
		}
	default:
		h.otherTool()
	}
	for _, edit := range call.Edits {
		h.edit(edit)
	}
}

func (h *hearing) lookForSecret(text string) {
	if !h.secret && redact.HoldsCredential(text) {
		h.secret = true
		h.ask(ruleCredential, "This call holds a literal credential. Read it from an environment variable or a file, and keep it out of commands and notes.")
	}
}

// otherTool judges a tool that no table knows, such as an MCP server's, by the verbs in its name.
func (h *hearing) otherTool() {
	h.busy = true
	if code := h.call.Command; code != "" {
		// Whether this is shell or another language is not known, so it is read as both.
		h.inlineScript(code)
		if file, err := h.parse(code); err == nil {
			h.list(file.Stmts)
		}
	}
	if h.namesPrivate(h.call.Input) {
		h.refusePrivate()
	}
	if len(h.call.Paths) == 0 {
		return
	}
	words := nameWords(h.call.Tool)
	says := func(verbs ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(verbs, word) })
	}
	for _, name := range h.call.Paths {
		name = h.tilde(name)
		switch {
		case says("delete", "remove", "rm", "trash", "move", "rename", "mv"):
			h.change(name, removingTree)
		case says("write", "edit", "create", "append", "replace", "patch", "save", "update", "insert", "link", "truncate"):
			h.change(name, writing)
		default:
			h.read(name)
			if !says("read", "get", "list", "search", "find", "view", "stat", "info", "grep", "tree") && h.isGuardedFile(name) {
				h.ask(ruleUnseen, "%s is given %s, a guarded file, and may change it. Use your read tool to read it.", shown(h.call.Tool), shown(name))
			}
		}
	}
}

// nameWords splits mcp__fs__write_file or moveFile into lower-case words.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// edit judges one change that a tool spells out. A change to an editable file becomes a proposal.
func (h *hearing) edit(edit model.Edit) {
	h.busy = true
	h.lookForSecret(addedText(edit))
	source := h.tilde(edit.Path)
	target := h.tilde(edit.MoveTo)
	from, fromEditable := h.editable(source)
	to, toEditable := h.editable(target)
	if fromEditable && (target == "" || toEditable) && edit.Op != model.EditOpaque {
		h.writes = append(h.writes, absolute(h.Paths.Workspace, from))
		edit.Path = from
		edit.MoveTo = to
		h.proposed = append(h.proposed, edit)
		return
	}
	h.direct = true
	if edit.Op == model.EditDelete || target != "" {
		h.change(source, removingTree)
	} else {
		h.change(source, writing)
	}
	h.change(target, writing)
}

// addedText is the text that an edit brings in, so that taking a credential out asks nothing.
func addedText(edit model.Edit) string {
	if edit.Op != model.EditPatch && edit.Op != model.EditDiff && len(edit.Replacements) == 0 {
		return edit.Content
	}
	var added strings.Builder
	for line := range strings.Lines(edit.Content) {
		if rest, isAdded := strings.CutPrefix(line, "+"); isAdded {
			added.WriteString(rest)
		}
	}
	for _, replacement := range edit.Replacements {
		added.WriteString("\n" + replacement.New)
	}
	return added.String()
}
