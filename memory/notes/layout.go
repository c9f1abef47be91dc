package notes

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"familiar/memory/logs"
	"familiar/model"
)

// Layout is the kept files of one workspace, as its runtime lays them out: those that the agent
// loads at the start of a session, and the topic files that it reads when it needs them.
// It is their [memory.Source].
type Layout struct {
	Workspace string
	Runtime   model.Runtime
	// Main is the memory file, relative to the workspace.
	Main string
	memo *memo
}

// LayoutOf returns the layout of a workspace whose memory file is memoryFile.
func LayoutOf(workspace, memoryFile string) Layout {
	return Layout{Workspace: workspace, Runtime: model.RuntimeOf(workspace, memoryFile), Main: memoryFile}
}

// Loaded returns Main, and any other kept file that is no topic file. They need not exist.
func (l Layout) Loaded() []string {
	switch l.Runtime {
	case model.Hermes:
		return []string{l.Main, path.Join(path.Dir(l.Main), model.UserFile)}
	case model.Codex:
		return []string{l.Main, model.CodexSummaryFile}
	default:
		return []string{l.Main}
	}
}

// TopicFolder returns the folder below which the topic files lie.
func (l Layout) TopicFolder() string {
	if l.Runtime == model.ClaudeCode || l.Runtime == model.Codex {
		return "."
	}
	return model.LogsDir
}

// Files returns Main, even if it is missing, then the other loaded files, then the topic files by name.
func (l Layout) Files() []string {
	if l.memo != nil {
		return slices.Clone(l.memo.files())
	}
	files := slices.DeleteFunc(l.Loaded(), func(file string) bool {
		_, err := os.Stat(filepath.Join(l.Workspace, file))
		return err != nil && file != l.Main
	})
	if l.TopicFolder() == model.LogsDir {
		topics := logs.Topics(l.Workspace)
		return append(files, slices.DeleteFunc(topics, func(file string) bool { return !l.IsTopic(file) })...)
	}
	// What cannot be listed has no file to offer.
	_ = fs.WalkDir(os.DirFS(l.Workspace), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == ".":
		case entry.IsDir() && isPassedOver(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && l.IsTopic(file):
			files = append(files, file)
		}
		return nil
	})
	return files
}

// Has reports whether a path would be a kept file. It looks at the name only.
func (l Layout) Has(file string) bool { return slices.Contains(l.Loaded(), file) || l.IsTopic(file) }

// IsTopic reports whether a path would be a topic file. It looks at the name only.
func (l Layout) IsTopic(file string) bool {
	isIt := func(name string) bool { return strings.EqualFold(name, file) }
	if !fs.ValidPath(file) || slices.ContainsFunc(l.Loaded(), isIt) {
		return false
	}
	if l.TopicFolder() == model.LogsDir || strings.HasPrefix(file, model.LogsDir+"/") {
		return logs.IsTopic(file)
	}
	return model.IsMarkdown(file) && !isAgentsOwn(file) && !slices.ContainsFunc(strings.Split(file, "/"), isPassedOver)
}

// isAgentsOwn knows the files that say who the agent is and how it works, which are not its memory.
func isAgentsOwn(file string) bool {
	return slices.Contains([]string{model.SoulFile, model.IdentityFile, model.UserFile, model.AgentsFile}, file)
}

func isPassedOver(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// File returns one of its files, to parse or edit.
func (l Layout) File(file string) File {
	f := File{Path: file, runtime: l.Runtime, isTopic: !slices.Contains(l.Loaded(), file), memo: l.memo}
	if file != l.Main {
		f.scope = file
	}
	return f
}

// Allowance returns how much of a file the runtime loads. For Main, the enforcer knows better:
// it also has the person's setting, and the harnesses that are connected.
func (l Layout) Allowance(file string) model.Allowance {
	const claudeUnits, claudeLines = 25_000, 200
	// Codex loads 2,500 tokens, and counts four bytes to a token.
	const codexBytes = 10_000
	switch {
	case l.Runtime == model.Codex && file == model.CodexSummaryFile:
		return model.Allowance{Limit: codexBytes, Unit: model.Bytes, DropsMiddle: true, Source: "Codex's 2,500 tokens"}
	case l.Runtime == model.Codex || l.IsTopic(file):
		return model.Allowance{Whole: true, Source: "the agent reads it when it needs to"}
	case l.Runtime == model.Nanobot:
		return model.Allowance{Whole: true, Source: "nanobot loads all of it"}
	case l.Runtime == model.ClaudeCode:
		return model.Allowance{Limit: claudeUnits, Lines: claudeLines, Source: "Claude Code's 200 lines or 25 KB"}
	case l.Runtime == model.Hermes:
		return l.hermesAllowance(file)
	}
	return model.DefaultAllowance()
}
