package model

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model/mdscan"
)

// Runtime is the agent program whose layout a workspace's memory has. Its value is its name.
type Runtime string

// The runtimes. OpenClaw's layout is also a familiar's own.
const (
	OpenClaw   Runtime = "OpenClaw"
	ClaudeCode Runtime = "Claude Code"
	Hermes     Runtime = "Hermes"
	Nanobot    Runtime = "nanobot"
	Codex      Runtime = "Codex"
)

// The files of other runtimes, relative to the workspace.
const (
	HermesMemoryFile = memoriesDir + "/" + MemoryFile
	HermesUserFile   = memoriesDir + "/" + UserFile
	HermesConfigFile = "config.yaml"
	CodexSummaryFile = "memory_summary.md"

	// memoriesDir is where Hermes and Codex keep memory, in their home folders.
	memoriesDir = "memories"
)

// EntrySeparator is the line between two entries of Hermes's memory.
const EntrySeparator = "§"

// maxSampled is the largest file that is read to tell one runtime from another.
const maxSampled = 64 << 10

// RuntimeOf returns the runtime of a workspace that keeps its memory in memoryFile.
func RuntimeOf(workspace, memoryFile string) Runtime {
	switch {
	case memoryFile == HermesMemoryFile:
		return Hermes
	case memoryFile == NestedMemoryFile:
		return Nanobot
	case isCodexMemory(workspace):
		return Codex
	case isClaudeMemory(workspace):
		return ClaudeCode
	case HasEntrySeparator(sample(workspace, memoryFile)):
		return Hermes
	}
	return OpenClaw
}

// MemoryFiles returns the files that are guarded as memory: the memory file, and Hermes's second one.
func MemoryFiles(memoryFile string) []string {
	if memoryFile == HermesMemoryFile {
		return []string{memoryFile, HermesUserFile}
	}
	return []string{memoryFile}
}

// HasEntrySeparator reports whether text has a line that separates entries.
func HasEntrySeparator(text string) bool {
	return strings.Contains(text, EntrySeparator) &&
		strings.Contains("\n"+UnixLines(text)+"\n", "\n"+EntrySeparator+"\n")
}

// ClaudeMemoryTypes lists the types that Claude Code gives a topic file in its front matter.
func ClaudeMemoryTypes() []string { return []string{"user", "feedback", "project", "reference"} }

// runtimeRoot returns the workspace that dir stands for, which may be one folder up or down:
// Hermes's is its home, while Claude Code's and Codex's are their memory folders.
func runtimeRoot(dir string) string {
	parent := filepath.Dir(dir)
	switch {
	case hasFamiliarFile(dir):
	case filepath.Base(dir) == memoriesDir && isHermesHome(parent) &&
		(hasFamiliarFile(parent) || exists(filepath.Join(parent, HermesConfigFile))):
		return parent
	case exists(filepath.Join(dir, MemoryFile)):
	case isCodexMemory(filepath.Join(dir, memoriesDir)):
		return filepath.Join(dir, memoriesDir)
	case isClaudeMemory(filepath.Join(dir, LogsDir)):
		return filepath.Join(dir, LogsDir)
	}
	return dir
}

func isHermesHome(dir string) bool {
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	switch {
	case !has(memoriesDir) || has(memoriesDir+"/"+CodexSummaryFile):
		return false
	case has(HermesConfigFile) && has(SoulFile):
		return true
	case has(MemoryFile) || has(NestedMemoryFile):
		// Any agent may keep a folder of this name beside its real memory.
		return HasEntrySeparator(sample(dir, HermesMemoryFile))
	}
	return has(HermesMemoryFile) || has(HermesUserFile)
}

func isCodexMemory(dir string) bool {
	return exists(filepath.Join(dir, CodexSummaryFile)) &&
		(!hasFamiliarFile(dir) || !HasLogs(dir) && exists(filepath.Join(dir, "rollout_summaries")))
}

// isClaudeMemory knows Claude Code's memory folder by its place or, wherever it was moved, by its files.
func isClaudeMemory(dir string) bool {
	parent := filepath.Dir(dir)
	inProjects := filepath.Base(filepath.Dir(parent)) == "projects" && strings.HasPrefix(filepath.Base(parent), "-")
	if filepath.Base(dir) == LogsDir && (inProjects || filepath.Base(parent) == ".claude") {
		return exists(dir)
	}
	if !exists(filepath.Join(dir, MemoryFile)) || HasLogs(dir) ||
		filepath.Base(dir) == LogsDir && hasFamiliarFile(parent) {
		return false
	}
	const mostSampled = 20
	files, _ := os.ReadDir(dir)
	index := sample(dir, MemoryFile)
	// A folder that `familiar init` has adopted is still Claude Code's if the index lists its topic files.
	adopted := hasFamiliarFile(dir)
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool {
		return !IsMarkdown(file.Name()) || adopted && !strings.Contains(index, "]("+file.Name()+")")
	})
	return slices.ContainsFunc(files[:min(len(files), mostSampled)], func(file os.DirEntry) bool {
		return isClaudeTopic(sample(dir, file.Name()))
	})
}

func isClaudeTopic(text string) bool {
	frontMatter, _ := mdscan.CutFrontMatter(UnixLines(text))
	for line := range strings.Lines(frontMatter) {
		value, isType := strings.CutPrefix(strings.TrimSpace(line), "type:")
		if isType && slices.Contains(ClaudeMemoryTypes(), strings.Trim(value, ` "'`)) {
			return true
		}
	}
	return false
}

// sample returns a small file's text, and nothing for any other.
func sample(dir, file string) string {
	content, _ := ReadFile(filepath.Join(dir, file), maxSampled)
	return Text(content)
}
