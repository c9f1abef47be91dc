package gates

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/model"
	"familiar/ward"
)

const maxPathBytes = 1024

// target is the real path of a file to change, and the other editable names that lead to it.
type target struct {
	path    string
	aliases []string
}

// Resolve is the path half of Gates 1 and 2. It returns, in the same order, the
// clean and real relative paths of editable files, which need not exist.
func Resolve(s Scene, paths []string) ([]string, *Refusal) {
	targets, refusal := resolve(s, paths)
	if refusal != nil {
		return nil, refusal
	}
	resolved := make([]string, len(targets))
	for i, t := range targets {
		resolved[i] = t.path
	}
	return resolved, nil
}

// resolve looks at every path for the protected surface first, so that a
// second fault in a proposal cannot turn a blocked attempt into a quiet rejection.
func resolve(s Scene, paths []string) ([]target, *Refusal) {
	if len(paths) == 0 {
		return nil, reject(1, checkForm, "the proposal names no file")
	}
	if named := protectedByName(s, paths); len(named) > 0 {
		return nil, block(1, checkScope, strings.Join(named, ", ")+" is protected: only the person changes it", named...)
	}
	if len(paths) > model.MaxProposalFiles {
		return nil, reject(1, checkForm, fmt.Sprintf("the proposal has %d files, over the limit of %d; split it", len(paths), model.MaxProposalFiles))
	}
	guard := newGuard(s)
	targets := make([]target, len(paths))
	var rejection *Refusal
	for i, name := range paths {
		var refusal *Refusal
		if targets[i], refusal = guard.locate(name); refusal != nil && refusal.Blocked {
			return nil, refusal
		}
		rejection = cmp.Or(rejection, refusal)
	}
	if s.WardBroken {
		return nil, reject(1, checkWard, "ward.toml does not load, so no proposal can pass; the person can see why with `familiar validate`")
	}
	if rejection != nil {
		return nil, rejection
	}
	return targets, overlap(s, paths, targets)
}

func protectedByName(s Scene, paths []string) []string {
	var named []string
	for _, name := range paths {
		if malformed(name) == "" && name == path.Clean(name) && s.Surface.Class(name) == model.Protected {
			named = append(named, name)
		}
	}
	slices.Sort(named)
	return slices.Compact(named)
}

func malformed(name string) string {
	switch {
	case name == "":
		return "a path is empty"
	case len(name) > maxPathBytes:
		return fmt.Sprintf("a path is over the limit of %d bytes", maxPathBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Sprintf("the path %q holds a control character or is not UTF-8", name)
	}
	return ""
}

func (g *guard) locate(name string) (target, *Refusal) {
	if fault := malformed(name); fault != "" {
		return target{}, reject(1, checkForm, fault)
	}
	abs, err := follow(g.Scene, name)
	if file, how := g.protects(name, abs); file != "" {
		return target{}, block(2, checkPaths, fmt.Sprintf("%s %s %s, which is protected: only the person changes it", name, how, file), file)
	}
	rel, inside := relative(g.Scene, abs)
	switch {
	case err != nil:
		return target{}, reject(2, checkPaths, fmt.Sprintf("%s cannot be resolved: %v", name, err), name)
	case !inside:
		return target{}, reject(2, checkPaths, name+" leads out of the workspace", name)
	case strings.ContainsAny(name, "*?"):
		return target{}, reject(2, checkPaths, name+" is a glob; name each file", name)
	case strings.HasSuffix(name, "/") || rel == ".":
		return target{}, reject(2, checkPaths, name+" is a folder; name each file", name)
	case g.Surface.Class(rel) != model.Editable && rel == name:
		return target{}, reject(1, checkScope, name+" is not an editable file of the ward; ordinary work needs no proposal", name)
	case g.Surface.Class(rel) != model.Editable:
		return target{}, reject(2, checkPaths, fmt.Sprintf("%s leads to %s, which is not an editable file of the ward", name, rel), name)
	}
	if rel, err = spelledOnDisk(g.Scene, rel); err != nil {
		return target{}, reject(2, checkPaths, err.Error(), name)
	}
	if info, err := g.Root.Lstat(rel); err == nil && !info.Mode().IsRegular() {
		return target{}, reject(2, checkPaths, name+" is a folder or a special file; name a regular file", name)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return target{}, reject(2, checkPaths, fmt.Sprintf("%s cannot be written: %v", name, err), name)
	}
	return target{rel, g.aliases[ward.Fold(abs)]}, nil
}

// overlap refuses two paths to one file, and a file that another needs as its folder.
func overlap(s Scene, paths []string, targets []target) *Refusal {
	infos := make([]fs.FileInfo, len(targets))
	folded := make([]string, len(targets))
	for i, t := range targets {
		infos[i], _ = s.Root.Lstat(t.path) // a new file has none
		folded[i] = ward.Fold(t.path) + "/"
		for j := range i {
			if folded[i] == folded[j] || sameFile(infos[i], infos[j]) {
				return reject(2, checkPaths, fmt.Sprintf("%s and %s are the same file; change it once", paths[j], paths[i]), paths[j], paths[i])
			}
			if strings.HasPrefix(folded[i], folded[j]) || strings.HasPrefix(folded[j], folded[i]) {
				return reject(2, checkPaths, fmt.Sprintf("%s and %s cannot both be files", paths[j], paths[i]), paths[j], paths[i])
			}
		}
	}
	return nil
}
