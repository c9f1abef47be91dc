package judge

import (
	"strings"

	"familiar/model"
)

// KindOf returns what a tool does from its name alone, for clients that send nothing more and
// so name no harness. The hook gives the kind itself, from package harness.
func KindOf(tool string) model.ToolKind {
	switch strings.ToLower(tool) {
	case "bash", "sh", "shell", "terminal", "exec", "exec_command", "execute_bash",
		"execute_command", "local_shell", "monitor", "run_command", "run_shell_command",
		"run_terminal_cmd":
		return model.ToolShell
	case "write", "write_file", "create_file", "delete", "delete_file":
		return model.ToolWrite
	case "edit", "edit_file", "multiedit", "notebookedit", "replace", "str_replace":
		return model.ToolEdit
	case "patch", "apply_patch":
		return model.ToolPatch
	case "read", "read_file", "read_many_files", "view_image", "ls", "list_directory", "glob",
		"grep", "grep_search", "search_files", "web_search", "websearch", "web_extract":
		return model.ToolRead
	case "toolsearch", "tool_search":
		return model.ToolDiscovery
	}
	return model.ToolOther
}
