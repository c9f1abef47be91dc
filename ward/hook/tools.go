package hook

import (
	"slices"
	"strings"

	"familiar/model"
)

// toolbox is one harness's tools by kind, each a list of names between spaces.
type toolbox struct {
	shell, write, edit, patch, read, discovery string
	// typing tools are a shell when they are given text, and otherwise only look at a process.
	typing string
	// ours is what it puts before the name of one of our MCP tools.
	ours string
}

func toolsOf(harness string) toolbox {
	switch harness {
	case "claude":
		return toolbox{
			shell: "Bash PowerShell", typing: "Monitor", write: "Write", edit: "Edit MultiEdit NotebookEdit",
			read: "Read Grep Glob LS NotebookRead", discovery: "ToolSearch ListMcpResourcesTool", ours: "mcp__familiar__",
		}
	case "codex":
		return toolbox{
			shell: "Bash", typing: "write_stdin", patch: "apply_patch",
			read: "view_image", discovery: "tool_search list_mcp_resources list_mcp_resource_templates", ours: "mcp__familiar__",
		}
	case "gemini":
		return toolbox{
			shell: "run_shell_command", write: "write_file", edit: "replace",
			read: "read_file read_many_files list_directory glob grep_search", discovery: "list_mcp_resources", ours: "mcp_familiar_",
		}
	case "cursor":
		return toolbox{shell: "Shell", write: "Write Delete", edit: "Edit StrReplace", read: "Read Grep Glob", ours: "MCP:"}
	case "openhands":
		return toolbox{shell: "terminal execute_bash", edit: "file_editor str_replace_editor", patch: "apply_patch", read: "glob grep"}
	case "openclaw":
		return toolbox{
			shell: "exec bash", typing: "process terminal", write: "write", edit: "edit", patch: "apply_patch",
			read: "read ls memory_search memory_get", discovery: "tool_search tool_describe", ours: "familiar__",
		}
	case "opencode":
		return toolbox{
			shell: "bash", write: "write", edit: "edit multiedit", patch: "apply_patch patch",
			read: "read glob grep list", ours: "familiar_",
		}
	}
	return toolbox{}
}

func listed(names, tool string) bool { return slices.Contains(strings.Fields(names), tool) }

// kindOf says what a tool does. An unknown one is ToolOther: it is counted, and its paths and text are checked.
func kindOf(harness, tool string) model.ToolKind {
	box := toolsOf(harness)
	switch {
	case listed(box.shell, tool) || listed(box.typing, tool):
		return model.ToolShell
	case listed(box.write, tool):
		return model.ToolWrite
	case listed(box.edit, tool):
		return model.ToolEdit
	case listed(box.patch, tool):
		return model.ToolPatch
	case listed(box.read, tool):
		return model.ToolRead
	case listed(box.discovery, tool):
		return model.ToolDiscovery
	}
	return model.ToolOther
}

// isOurs reports whether the call is to `familiar mcp`. Cursor and OpenHands do not
// say which server a tool is from, so the arguments must be ours as well as the name.
func isOurs(call *model.Call, args object) bool {
	name, found := strings.CutPrefix(call.Tool, toolsOf(call.Harness).ours)
	var takes string
	switch name {
	case "propose":
		takes = "why title files"
	case "status":
		takes = "id wait_seconds"
	case "acknowledge", "ack_habit": // the second is the Agent Character Kit's name for it
		takes = "hold statement"
	case "memory_search":
		takes = "query limit"
	case "habits", "identity":
	default:
		return false
	}
	for key := range args {
		found = found && listed(takes, key)
	}
	return found
}
