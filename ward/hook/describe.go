package hook

import (
	"errors"
	"path/filepath"
	"strings"

	"familiar/model"
	"familiar/ward/patch"
)

// describe fills in what the call does from the tool's arguments. Harnesses spell
// the same argument in several ways, and some accept more than one, so every spelling is read.
func describe(call *model.Call, args object) error {
	call.Kind = kindOf(call.Harness, call.Tool)
	if call.Harness == "openhands" && call.Kind == model.ToolEdit { // one tool, with a verb
		switch args.text("command") {
		case "view":
			call.Kind = model.ToolRead
		case "create":
			call.Kind = model.ToolWrite
		}
	}
	switch call.Kind {
	case model.ToolShell:
		return describeShell(call, args)
	case model.ToolWrite, model.ToolEdit:
		return describeEdit(call, args)
	case model.ToolPatch:
		return describePatch(call, args)
	case model.ToolOther:
		if isOurs(call, args) {
			call.Kind = model.ToolFamiliar
		}
	}
	call.Paths = append(filePaths(call, args), args.all("dir_path", "directory", "paths", "source", "destination")...)
	call.Input = flatten(args)
	return nil
}

func describeShell(call *model.Call, args object) error {
	if listed(toolsOf(call.Harness).typing, call.Tool) {
		call.Command = strings.Join(args.all("command", "chars", "data", "text", "literal"), "\n")
		if call.Input = flatten(args); call.Command == "" {
			call.Kind = model.ToolOther
		}
		return nil
	}
	var found bool
	if call.Command, found = args.first("command"); !found {
		return errors.New("it has no command")
	}
	if dir, _ := args.first("workdir", "dir_path", "working_directory", "cwd"); filepath.IsAbs(dir) || strings.HasPrefix(dir, "~") {
		call.Cwd = dir
	} else if dir != "" {
		call.Cwd = filepath.Join(call.Cwd, dir)
	}
	call.Input = flatten(args.child("env"))
	return nil
}

func describePatch(call *model.Call, args object) error {
	for _, text := range args.all("command", "patch", "patchText", "input") {
		edits, err := patch.Parse(text)
		if err != nil {
			return err
		}
		for _, edit := range edits {
			edit.Path = plainPath(call, edit.Path)
			edit.MoveTo = plainPath(call, edit.MoveTo)
			call.Edits = append(call.Edits, edit)
		}
	}
	if call.Edits == nil {
		return errors.New("it has no patch")
	}
	return nil
}

func describeEdit(call *model.Call, args object) error {
	edit := model.Edit{Op: model.EditOpaque, Replacements: replacements(args)}
	content, whole := args.first("content", "file_text", "contents")
	switch {
	case call.Tool == "Delete":
		edit = model.Edit{Op: model.EditDelete}
	case call.Kind == model.ToolWrite && whole:
		edit = model.Edit{Op: model.EditWrite, Content: content}
	case edit.Replacements != nil:
		edit.Op = model.EditReplace
	default:
		call.Input = flatten(args)
	}
	for _, edit.Path = range filePaths(call, args) {
		call.Edits = append(call.Edits, edit)
	}
	if call.Edits == nil {
		return errors.New("it names no file")
	}
	return nil
}

// replacements is nil unless every change in the arguments is spelled out.
func replacements(args object) []model.Replacement {
	changes, _ := args["edits"].([]any)
	if _, single := args.first("old_string", "oldString", "oldText", "old_str"); single {
		changes = append(changes, map[string]any(args))
	}
	var all []model.Replacement
	for _, change := range changes {
		fields, _ := change.(map[string]any)
		old, spelled := object(fields).first("old_string", "oldString", "oldText", "old_str")
		if !spelled {
			return nil
		}
		updated, _ := object(fields).first("new_string", "newString", "newText", "new_str")
		every := fields["replace_all"] == true || fields["replaceAll"] == true || fields["allow_multiple"] == true
		all = append(all, model.Replacement{Old: old, New: updated, All: every})
	}
	return all
}

func filePaths(call *model.Call, args object) []string {
	paths := args.all("file_path", "filePath", "path", "notebook_path")
	for i, path := range paths {
		paths[i] = plainPath(call, path)
	}
	return paths
}

// plainPath undoes the other ways that OpenClaw's file tools take a path.
func plainPath(call *model.Call, path string) string {
	if call.Harness == "openclaw" {
		return strings.TrimPrefix(strings.TrimPrefix(path, "@"), "file://")
	}
	return path
}

func flatten(args object) string {
	return strings.Join(appendTexts(nil, map[string]any(args)), "\n")
}
