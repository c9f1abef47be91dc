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
// clean and real paths of editable files, which need not exist. Only one outside the workspace is absolute.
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
		return nil, reject(checkForm, "the proposal names no file")
	}
	if named := protectedByName(s, paths); len(named) > 0 {
		reason := strings.Join(named, ", ") + " is protected: only the person changes it"
		return nil, block(checkScope, reason, named...)
	}
	if len(paths) > model.MaxProposalFiles {
		return nil, reject(checkForm, fmt.Sprintf(
			"the proposal has %d files, over the limit of %d; split it", len(paths), model.MaxProposalFiles))
	}
	guard := newGuard(s)
	targets := make([]target, len(paths))
	var rejection *Refusal
	for i, name := range paths {
		located, refusal := guard.locate(name)
		if refusal != nil && refusal.Blocked {
			return nil, refusal
		}
		targets[i] = located
		rejection = cmp.Or(rejection, refusal)
	}
	if s.WardBroken {
		return nil, reject(checkWard, "ward.toml does not load, so no proposal can pass; "+
			"the person can see why with `familiar validate`")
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

// malformed says what is wrong with the text of a path, or returns "".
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

// locate returns the editable file that a write to name would change.
func (g *guard) locate(name string) (target, *Refusal) {
	if fault := malformed(name); fault != "" {
		return target{}, reject(checkForm, fault)
	}
	abs, err := g.follow(name)
	if file, how := g.protects(name, abs); file != "" {
		reason := fmt.Sprintf("%s %s %s, which is protected: only the person changes it", name, how, file)
		return target{}, block(checkPaths, reason, file)
	}
	badPath := func(format string, args ...any) (target, *Refusal) {
		return target{}, reject(checkPaths, fmt.Sprintf(format, args...), name)
	}
	rel, inside := g.relative(abs)
	switch {
	case err != nil:
		return badPath("%s cannot be resolved: %v", name, err)
	case !inside && g.Surface.Class(abs) != model.Editable:
		return badPath("%s leads out of the workspace", name)
	case strings.ContainsAny(name, "*?"):
		return badPath("%s is a glob; name each file", name)
	case strings.HasSuffix(name, "/") || rel == ".":
		return badPath("%s is a folder; name each file", name)
	case g.Surface.Class(rel) != model.Editable && rel == name:
		reason := name + " is not an editable file of the ward; ordinary work needs no proposal"
		return target{}, reject(checkScope, reason, name)
	case g.Surface.Class(rel) != model.Editable:
		return badPath("%s leads to %s, which is not an editable file of the ward", name, rel)
	}
	if rel, err = g.spelledOnDisk(rel); err != nil {
		return badPath("%v", err)
	}
	if info, err := g.lstat(rel); err == nil && !info.Mode().IsRegular() {
		return badPath("%s is a folder or a special file; name a regular file", name)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return badPath("%s cannot be written: %v", name, err)
	}
	return target{rel, g.aliases[ward.Fold(abs)]}, nil
}

// overlap refuses two paths to one file, and a file that another needs as its folder.
func overlap(s Scene, paths []string, targets []target) *Refusal {
	infos := make([]fs.FileInfo, len(targets))
	folded := make([]string, len(targets))
	for i, t := range targets {
		infos[i], _ = s.lstat(t.path) // a new file has none
		folded[i] = ward.Fold(t.path) + "/"
		for j := range i {
			if folded[i] == folded[j] || sameFile(infos[i], infos[j]) {
				return clash(paths[j], paths[i], "are the same file; change it once")
			}
			if strings.HasPrefix(folded[i], folded[j]) || strings.HasPrefix(folded[j], folded[i]) {
				return clash(paths[j], paths[i], "cannot both be files")
			}
		}
	}
	return nil
}

func clash(first, second, fault string) *Refusal {
	return reject(checkPaths, first+" and "+second+" "+fault, first, second)
}
