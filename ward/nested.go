package ward

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/harness"
)

// workDir is where the agent keeps projects in the workspace.
const workDir = "work"

// nestedFiles knows the instruction files in a workspace's folders, such as notes/AGENTS.md, which
// a harness loads when the agent works there. Those of another project are that project's business.
type nestedFiles struct {
	// workspace is empty if none count.
	workspace string
	names     []string
}

func instructionNames() []string {
	return slices.DeleteFunc(harness.InstructionFiles(), func(name string) bool { return strings.Contains(name, "/") })
}

// has takes a clean path in the workspace. It looks at the disk only if the name is an instruction file's.
func (n nestedFiles) has(rel string) bool {
	dir, base := path.Split(rel)
	isIt := func(name string) bool { return len(base) >= len(name) && Fold(name) == Fold(base) }
	if n.workspace == "" || dir == "" || !slices.ContainsFunc(n.names, isIt) || strings.HasPrefix(dir, workDir+"/") {
		return false
	}
	for dir = path.Clean(dir); dir != "."; dir = path.Dir(dir) {
		if name := path.Base(dir); isLitter(name) || name[0] == '.' || n.isProject(dir) {
			return false
		}
	}
	return true
}

// isProject reports whether a folder is a repository, a package or another familiar's workspace.
func (n nestedFiles) isProject(dir string) bool {
	signs := []string{".git", "package.json", "go.mod", "pyproject.toml", "Cargo.toml", model.SoulFile}
	return slices.ContainsFunc(signs, func(sign string) bool { return n.exists(dir + "/" + sign) })
}

func (n nestedFiles) exists(rel string) bool {
	_, err := os.Lstat(filepath.Join(n.workspace, rel))
	return err == nil
}

// in lists those of one folder, without reading it: it may hold very many files.
func (n nestedFiles) in(dir string) []string {
	var files []string
	for _, name := range n.names {
		if rel := dir + "/" + name; n.workspace != "" && n.exists(rel) && n.has(rel) {
			files = append(files, rel)
		}
	}
	return files
}

// IsUnsought reports whether a guarded file lies too deep among ordinary work for Guarded to find it.
func (s *Surface) IsUnsought(rel string) bool {
	above := path.Dir(path.Dir(rel))
	return !path.IsAbs(rel) && s.Below(above) == model.Ordinary && s.nested.has(rel)
}
