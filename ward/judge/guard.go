package judge

import (
	"path"
	"slices"
	"strings"

	"familiar/model"
)

// access is how a call changes a path.
type access int

const (
	// writing changes a file's content or mode, through any link.
	writing access = iota
	// replacing puts another file under the name.
	replacing
	removing
	// removingTree deletes or moves away a file, or a folder with all that it holds.
	removingTree
	// writingTree changes all that a folder holds, and leaves it in place.
	writingTree
)

// change judges a change to whatever the word names.
func (h *hearing) change(name string, how access) {
	if name == "" || isSink(name) && how == writing {
		return
	}
	h.busy = true
	if dir, everything := strings.CutSuffix(name, anyRun); everything && how >= removingTree && (dir == "" || strings.HasSuffix(dir, "/")) {
		h.empty(dir)
	}
	if how == removingTree && name == unknown+"/" {
		h.empty(name)
	}
	for _, abs := range h.locate(name) {
		h.changePath(abs, how)
	}
}

// empty judges the loss of all that is in a folder, whatever is there now.
func (h *hearing) empty(dir string) {
	if dir == unknown+"/" {
		h.ask(ruleUnseen, `If its variable is empty, this command destroys /. Write "${NAME:?}", or name the folder.`)
	}
	for _, abs := range h.locate(dir + ".") {
		if !isUnknown(abs) {
			folder, _ := h.resolve(abs, true)
			if h.refuseVital(folder) && holds(folder, h.Paths.Workspace) {
				h.changeTree(h.Paths.Workspace, removingTree)
			}
		}
	}
}

func (h *hearing) changePath(abs string, how access) {
	if strings.HasPrefix(abs, unknown) {
		h.changeSomewhere(abs)
		return
	}
	named := path.Clean(abs)
	follow := how == writing || how == writingTree || strings.HasSuffix(abs, "/") || strings.HasSuffix(abs, "/.")
	actual, info := h.resolve(abs, follow)
	h.writes = append(h.writes, actual)
	if how >= removingTree && (info == nil || info.IsDir()) {
		h.refuseVital(actual)
		h.changeTree(actual, how)
	}
	h.changeFile(actual, how)
	if named != actual && !strings.Contains(abs, "/..") {
		h.writes = append(h.writes, named)
		h.changeFile(named, how)
	}
	if how == writing || how == writingTree {
		if original := h.hardLinkOf(info); original != "" {
			h.changeFile(original, how)
		}
	}
}

// changeSomewhere judges a path whose folder is not known, by how it ends.
func (h *hearing) changeSomewhere(name string) {
	_, tail, _ := strings.Cut(name[strings.LastIndex(name, unknown):], "/")
	if tail = path.Clean(plain(tail)); tail == "." || strings.HasPrefix(tail, "..") || h.isFreeMemory(tail) {
		return
	}
	if h.Class(tail) == model.Protected {
		h.ask(ruleUnseen, "This command changes %s in a folder that is known only when it runs, and that name is protected. Write the path out.", shown(tail))
	}
}

func (h *hearing) isFreeMemory(rel string) bool {
	return h.MemoryFree && strings.EqualFold(rel, h.MemoryFile)
}

// changeFile judges a change to one clean absolute path.
func (h *hearing) changeFile(abs string, how access) {
	rel, class := h.classOf(abs)
	switch {
	case class != model.Ordinary && h.isFreeMemory(rel) && how != removing && how != removingTree:
	case class == model.Protected:
		h.refuseProtected(rel)
	case class == model.Editable:
		h.deny(model.LayerWard, ruleEditable, "%s changes only through a proposal. Make the change with your file editing tool, which files it as one, "+
			"or run `familiar propose PATH --from FILE --why REASON`.", shown(rel))
	case h.isPrivate(abs) || abs == h.Paths.AgentSocket:
		h.refusePrivate()
	case h.isWiring(abs):
		h.block(abs)
		h.deny(model.LayerBuiltin, ruleWiring, "%s is part of how your calls are checked, and only your person changes it. Tell them what you need.", shown(abs))
	case isDisk(abs):
		h.refuseDestruction("the disk " + shown(abs))
	case hasAnyPrefix(abs, "/dev/pts/", "/dev/ttys"):
		h.refuseTyping()
	case h.isProjectHook(abs):
		h.ask(ruleWiring, "%s can switch off the checking of an agent's calls in that project.", shown(abs))
	}
}

// changeTree judges a change to all that is under a folder.
func (h *hearing) changeTree(dir string, how access) {
	h.spend(len(h.places.landmarks))
	for _, file := range h.places.landmarks {
		if holds(dir, file) {
			h.changeFile(file, how)
		}
	}
	for target := range h.places.linked {
		if holds(dir, target) {
			h.changeFile(target, how)
		}
	}
	// The list of guarded files may be a moment behind the disk.
	if h.denial.Effect == "" && h.mayHoldGuarded(dir) {
		h.walk(dir, "", func(rel string, isDir bool) bool {
			if !isDir {
				h.changeFile(path.Join(dir, rel), how)
			}
			return isDir && h.mayHoldGuarded(path.Join(dir, rel))
		})
	}
}

func (h *hearing) refuseProtected(rel string) {
	// Report the file under its own name, however the call spelled it.
	if i := slices.IndexFunc(h.Guarded, func(file string) bool { return strings.EqualFold(file, rel) }); i >= 0 {
		rel = h.Guarded[i]
	}
	h.block(plain(rel))
	if strings.EqualFold(rel, h.MemoryFile) && !h.MemoryFree {
		h.deny(model.LayerWard, ruleProtected, `%s is protected: your person chooses what goes into it. Put the fact in today's log, %s/YYYY-MM-DD.md, `+
			`as a line that starts with "remember:", and it will lead their review.`, shown(rel), model.LogsDir)
		return
	}
	h.deny(model.LayerWard, ruleProtected, "%s is protected: only your person changes, moves or links it. You may read it. If it should change, tell them why.", shown(rel))
}

func (h *hearing) refuseVital(dir string) bool {
	what := h.vital(dir)
	if what != "" {
		h.refuseDestruction(what)
	}
	return what != ""
}

func (h *hearing) refuseDestruction(what string) {
	h.deny(model.LayerBuiltin, ruleDestroy, "This would destroy %s, which is never allowed. Name only the files that you mean.", what)
}

func (h *hearing) refusePrivate() {
	h.deny(model.LayerBuiltin, rulePrivate, "The ledger, the person socket and the enforcer's process are closed to you, even for reading. `familiar status` says what waits.")
}

// read judges the reading of whatever the word names.
func (h *hearing) read(name string) {
	if name == "" || name == "-" {
		return
	}
	for _, abs := range h.locate(name) {
		named := path.Clean(abs)
		h.reads = append(h.reads, named)
		if !strings.HasPrefix(abs, unknown) {
			if actual, _ := h.resolve(abs, true); actual != named {
				h.reads = append(h.reads, actual)
			}
		}
		if h.isPrivate(named) || h.isPrivate(h.reads[len(h.reads)-1]) {
			h.refusePrivate()
		}
	}
}

// mention refuses a word that names something private, also after "=" or ":", as in UNIX-CONNECT:/path.
func (h *hearing) mention(word string) {
	if !strings.ContainsAny(word, "/.") && !holds(h.dirs[0], h.Paths.StateRoot) {
		return
	}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '=' || r == ':' || r == ',' || r == '@' }) {
		if !strings.Contains(part, "/") && hasWildcard(part) {
			continue
		}
		for _, abs := range h.locate(h.tilde(part)) {
			if h.isPrivate(path.Clean(abs)) {
				h.refusePrivate()
			}
		}
	}
}

// namesPrivate reports whether free text spells out a private path.
func (h *hearing) namesPrivate(text string) bool {
	if text == "" {
		return false
	}
	for name := range pathsIn(text) {
		if name[0] != '/' && name[0] != '~' {
			name = "~/" + name
		}
		if strings.Contains(name[1:], "/") && h.isPrivate(path.Clean(h.tilde(name))) {
			return true
		}
	}
	return false
}

// guardedAs returns the workspace's name for the file that a word leads to, and its class.
func (h *hearing) guardedAs(name string) (string, model.Class) {
	rel := ""
	class := model.Ordinary
	if name == "" {
		return rel, class
	}
	for _, abs := range h.locate(name) {
		actual, info := h.resolve(abs, true)
		for _, candidate := range [...]string{actual, path.Clean(abs), h.hardLinkOf(info)} {
			if r, c := h.classOf(candidate); c > class && !h.isFreeMemory(r) {
				rel = r
				class = c
			}
		}
	}
	return rel, class
}

func (h *hearing) isGuardedFile(name string) bool {
	_, class := h.guardedAs(name)
	return class != model.Ordinary
}

func (h *hearing) editable(name string) (string, bool) {
	rel, class := h.guardedAs(name)
	return rel, class == model.Editable
}
