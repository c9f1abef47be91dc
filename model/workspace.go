package model

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The files of a workspace, relative to its root.
const (
	SoulFile         = "SOUL.md"
	IdentityFile     = "IDENTITY.md"
	UserFile         = "USER.md"
	AgentsFile       = "AGENTS.md"
	MemoryFile       = "MEMORY.md"
	WardFile         = "ward.toml"
	LogsDir          = "memory"
	NestedMemoryFile = "memory/MEMORY.md"
	AgentDir         = ".agent"
	HabitsDir        = ".agent/habits"
	ConstitutionFile = ".agent/constitution.yaml"
	PolicyFile       = ".agent/enforcer.yaml"
)

// ErrNoWorkspace means that no folder was named and none could be found.
var ErrNoWorkspace = Errorf("no workspace here or above").
	WithHint("name one with -C DIR, create one with `familiar init`, or try `familiar tui --demo`")

// FindWorkspace returns the real path of the workspace: dir if given, else
// $FAMILIAR_DIR, else the nearest one at or above the working folder.
func FindWorkspace(dir string) (string, error) {
	if dir = cmp.Or(dir, os.Getenv("FAMILIAR_DIR")); dir != "" {
		return workspaceAt(dir)
	}
	if here, err := os.Getwd(); err == nil {
		for {
			if LooksLikeWorkspace(here) {
				return workspaceAt(here)
			}
			parent := filepath.Dir(here)
			if parent == here {
				break
			}
			here = parent
		}
	}
	return "", ErrNoWorkspace
}

func workspaceAt(dir string) (string, error) {
	folder, err := realFolder(dir)
	if err != nil {
		return "", err
	}
	return realFolder(runtimeRoot(folder))
}

// LooksLikeWorkspace reports whether dir holds a familiar's files, or another runtime's memory.
func LooksLikeWorkspace(dir string) bool {
	// nanobot keeps MEMORY.md in memory/, whose parent is the workspace.
	return filepath.Base(dir) != LogsDir && exists(filepath.Join(dir, MemoryFile)) || hasMoreThanMemory(dir) ||
		isClaudeMemory(dir) || isCodexMemory(dir) || isCodexMemory(filepath.Join(dir, memoriesDir))
}

// HasMerelyMemory reports whether a MEMORY.md is the only sign that dir is a familiar's.
func HasMerelyMemory(dir string) bool {
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	return has(MemoryPath(dir)) && !has(UserFile) && !has("HEARTBEAT.md") && !hasMoreThanMemory(dir)
}

func hasMoreThanMemory(dir string) bool {
	return hasFamiliarFile(dir) || exists(filepath.Join(dir, NestedMemoryFile)) || isHermesHome(dir) || HasLogs(dir)
}

func hasFamiliarFile(dir string) bool {
	return slices.ContainsFunc([]string{SoulFile, IdentityFile, WardFile, HabitsDir}, func(name string) bool {
		return exists(filepath.Join(dir, name))
	})
}

// MemoryPath returns where the workspace keeps its long-term memory, relative
// to its root. The file need not exist.
//
// The enforcer also gives the paths that it has committed. One of those stays the memory
// when it is gone from disk, so that deleting it cannot put another file in its place.
func MemoryPath(workspace string, committed ...string) string {
	isHermes := isHermesHome(workspace)
	if isHermes && (slices.Contains(committed, HermesMemoryFile) || slices.Contains(committed, HermesUserFile)) {
		return HermesMemoryFile
	}
	for _, name := range append(MemoryNames(), HermesMemoryFile) {
		if slices.Contains(committed, name) {
			return name
		}
		spellings := slices.DeleteFunc(slices.Clone(committed), func(path string) bool {
			return !strings.EqualFold(path, name)
		})
		if len(spellings) > 0 {
			return slices.Min(spellings)
		}
	}
	if isHermes {
		return HermesMemoryFile
	}
	for _, name := range MemoryNames() {
		if exists(filepath.Join(workspace, name)) {
			return name
		}
	}
	return MemoryFile
}

// MemoryNames lists the places of long-term memory, in the order in which they are tried.
func MemoryNames() []string { return []string{MemoryFile, "memory.md", "Memory.md", NestedMemoryFile} }

func realFolder(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(abs); err != nil {
		return "", Errorf("%s is not a folder", dir).
			WithHint("check the path, or create it with `familiar init %s`", dir)
	} else if !info.IsDir() {
		return "", Errorf("%s is not a folder", dir).
			WithHint("name the folder that holds the familiar's files")
	}
	return filepath.EvalSymlinks(abs)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
