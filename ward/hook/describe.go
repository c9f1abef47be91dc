package hook

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/patch"
	"familiar/ward/wire"
)

// toolUse is the arguments of a call, and the dialect that they are in. Harnesses spell the
// same argument in several ways, and some accept more than one, so every spelling is read.
type toolUse struct {
	dialect harness.Dialect
	args    harness.Object
}

// describe fills in what the call does.
func (u toolUse) describe(call *model.Call) error {
	call.Kind = u.dialect.Tools.Kind(call.Tool, u.args)
	switch call.Kind {
	case model.ToolShell:
		return u.describeShell(call)
	case model.ToolWrite, model.ToolEdit:
		return u.describeEdit(call)
	case model.ToolPatch:
		return u.describePatch(call)
	case model.ToolOther:
		if u.isOurs(call.Tool) {
			call.Kind = model.ToolFamiliar
		}
	}
	call.Paths = append(u.filePaths(), u.args.All("dir_path", "directory", "paths", "source", "destination",
		"files", "file_paths", "local_path", "download_path", "out_dir", "relative_path", "relativePath",
		"pathInProject", "absolute_path", "filepath", "filename", "file_name", "fileName", "target_file",
		"target_path", "output_path", "save_path", "source_path", "destination_path", "old_path", "new_path")...)
	call.Input = flatten(u.args)
	if call.Kind == model.ToolOther || call.Kind == model.ToolControl {
		call.Options = optionsOf(u.args)
	}
	if call.Kind != model.ToolRead {
		return nil
	}
	chosen, err := chosenFiles(call.Paths, u.args.All("glob", "include", "include_pattern"))
	call.Paths = append(call.Paths, chosen...)
	return err
}

// isOurs reports whether the call is to `familiar mcp`. Some harnesses do not say
// which server a tool is from, so the arguments must be ours as well as the name.
func (u toolUse) isOurs(tool string) bool {
	name, prefixed := strings.CutPrefix(tool, u.dialect.Tools.OurPrefix)
	ours, known := wire.ToolNamed(name)
	if !prefixed || !known {
		return false
	}
	for argument := range u.args {
		if !ours.Takes(argument) {
			return false
		}
	}
	return true
}

func (u toolUse) describeShell(call *model.Call) error {
	if slices.Contains(u.dialect.Tools.Typing, call.Tool) {
		call.Command = strings.Join(u.args.All("command", "chars", "data", "text", "literal"), "\n")
		call.Input = flatten(u.args)
		call.Options = optionsOf(u.args)
		if call.Command == "" {
			call.Kind = model.ToolOther
		}
		return nil
	}
	command, found := u.args.First("command")
	if !found {
		return errors.New("it has no command")
	}
	call.Command = command
	dir, _ := u.args.First("workdir", "dir_path", "working_directory", "cwd")
	if isRooted(dir) {
		call.Cwd = dir
	} else if dir != "" {
		call.Cwd = filepath.Join(call.Cwd, dir)
	}
	call.Input = flatten(u.args.Child("env"))
	call.Options = shellOptionsOf(u.args)
	return nil
}

func (u toolUse) describePatch(call *model.Call) error {
	for _, text := range u.args.All("command", "patch", "patchText", "input") {
		edits, err := patch.Parse(text)
		if err != nil {
			return err
		}
		for _, edit := range edits {
			edit.Path = u.plainPath(edit.Path)
			edit.MoveTo = u.plainPath(edit.MoveTo)
			call.Edits = append(call.Edits, edit)
		}
	}
	if call.Edits == nil {
		return errors.New("it has no patch")
	}
	return nil
}

func (u toolUse) describeEdit(call *model.Call) error {
	content, whole := u.args.First("content", "file_text", "contents")
	swaps := replacements(u.args)
	var edit model.Edit
	switch {
	case slices.Contains(u.dialect.Tools.Delete, call.Tool):
		edit = model.Edit{Op: model.EditDelete}
	case call.Kind == model.ToolWrite && whole:
		edit = model.Edit{Op: model.EditWrite, Content: content}
	case swaps != nil:
		edit = model.Edit{Op: model.EditReplace, Replacements: swaps}
	default:
		edit = model.Edit{Op: model.EditOpaque}
		call.Input = flatten(u.args)
	}
	for _, path := range u.filePaths() {
		edit.Path = path
		call.Edits = append(call.Edits, edit)
	}
	if call.Edits == nil {
		return errors.New("it names no file")
	}
	return nil
}

// replacements is nil unless every change in the arguments is spelled out.
func replacements(args harness.Object) []model.Replacement {
	var all []model.Replacement
	changes, _ := args["edits"].([]any)
	for _, change := range changes {
		fields, _ := change.(map[string]any)
		one, spelled := replacement(fields)
		if !spelled {
			return nil
		}
		all = append(all, one)
	}
	if one, spelled := replacement(args); spelled {
		all = append(all, one)
	}
	return all
}

func replacement(fields harness.Object) (_ model.Replacement, spelled bool) {
	old, spelled := fields.First("old_string", "oldString", "oldText", "old_text", "old_str")
	updated, _ := fields.First("new_string", "newString", "newText", "new_text", "new_str")
	every := fields["replace_all"] == true || fields["replaceAll"] == true || fields["allow_multiple"] == true
	if expected, _ := fields["expected_replacements"].(float64); expected > 1 {
		every = true
	}
	return model.Replacement{Old: old, New: updated, All: every}, spelled
}

func (u toolUse) filePaths() []string {
	paths := u.args.All("file_path", "filePath", "path", "file", "notebook_path")
	for i, path := range paths {
		paths[i] = u.plainPath(path)
	}
	return paths
}

func (u toolUse) plainPath(path string) string {
	if u.dialect.PlainPath == nil {
		return path
	}
	return u.dialect.PlainPath(path)
}

func flatten(args harness.Object) string { return strings.Join(args.Texts(), "\n") }
