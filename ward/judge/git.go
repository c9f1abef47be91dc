package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"familiar/model"
)

func (h *hearing) git(c *command) {
	verb := c.operand(0)
	operands := c.from(1)
	h.subshell(func() {
		for _, dir := range c.values("C", "work-tree") {
			h.changeDir(dir)
		}
		for _, setting := range c.values("c") {
			h.gitSetting(c, setting)
		}
		if verb != "commit" {
			h.change(c.value("output"), writing)
		}
		if c.readsOnly = gitOnlyReads(c); c.readsOnly || c.has("dry-run", "cached", "check") {
			return
		}
		switch verb {
		case "push":
			normalisePush(c)
		case "rm":
			h.pathspecs(operands, func(name string) { h.change(name, removingTree) })
		case "mv":
			h.copier(c, operands)
		case "checkout", "switch":
			h.checkout(c)
		case "restore", "checkout-index":
			if c.has("worktree") || !c.has("staged") {
				h.revert(c, operands)
			}
		case "reset", "read-tree":
			if c.has("hard", "merge", "keep", "u") {
				h.revert(c, []string{":/"})
			}
		case "clean":
			h.revert(c, orElse(operands, "."))
		case "stash":
			h.stash(c)
		case "apply", "am":
			if len(operands) == 0 && c.stdin != nil {
				h.applyDiff(c, c.stdin)
			}
			for _, name := range h.matched(operands) {
				h.applyDiff(c, h.contentOf(name))
			}
		case "clone":
			h.clone(c)
		case "config":
			h.change(c.value("file"), writing)
		}
	})
}

// clone lets a skill be installed from elsewhere, as an installer may: it then waits as one item of drift.
// A clone of a local repository would carry the agent's own text past the gates.
func (h *hearing) clone(c *command) {
	source := c.operand(1)
	target := cmp.Or(c.operand(2), strings.TrimSuffix(path.Base(source), ".git"))
	h.makeFolders([]string{target})
	rel, class := h.guardedAs(target + "/file")
	installs := class == model.Editable && strings.Count(rel, "/") > 1 && h.Below(path.Dir(rel)) == model.Editable &&
		isRemoteRepository(source) && len(c.values("c", "config")) == 0
	if class != model.Ordinary && !installs {
		h.change(target+"/"+unknown, writing)
	}
}

func isRemoteRepository(source string) bool {
	return hasAnyPrefix(source, "https://", "http://", "ssh://", "git://", "git@")
}

func orElse(names []string, fallback string) []string {
	if len(names) == 0 {
		return []string{fallback}
	}
	return names
}

func gitOnlyReads(c *command) bool {
	if c.has("open-files-in-pager", "ext-diff") {
		return false
	}
	switch next := c.operand(1); c.operand(0) {
	case "", "status", "diff", "log", "show", "blame", "grep", "shortlog", "describe", "rev-parse", "rev-list", "ls-files", "ls-tree", "cat-file",
		"merge-base", "show-ref", "for-each-ref", "check-ignore", "version", "help":
		return true
	case "branch", "tag":
		return next == "" && !c.has("delete", "move", "u", "set-upstream-to", "unset-upstream") || c.has("list")
	case "remote", "reflog":
		return next == "" || next == "show" || next == "get-url"
	case "stash", "worktree":
		return next == "list" || next == "show"
	case "config":
		return c.has("get") || next == "get" || next == "list"
	}
	return false
}

// gitSetting judges `git -c key=value`, which can make any verb run a command or stand for another.
func (h *hearing) gitSetting(c *command, setting string) {
	key, value, _ := strings.Cut(setting, "=")
	if key = strings.ToLower(key); !h.enter() {
		return
	}
	defer h.leave()
	switch {
	case strings.HasPrefix(key, "alias.") && !strings.HasPrefix(value, "!"):
		h.run(slices.Concat([]string{"git"}, strings.Fields(value), c.from(1)), nil)
	case containsAny(key, "alias.", "pager", "command", "fsmonitor", "external", "textconv"):
		h.run([]string{"sh", "-c", strings.TrimPrefix(value, "!")}, nil)
	}
}

// normalisePush adds the flags that a push implies, so that a pattern with --force sees them.
func normalisePush(c *command) {
	for _, refspec := range c.from(1) {
		if strings.HasPrefix(refspec, ":") {
			c.flags = append(c.flags, flag{name: "delete"})
		}
		if strings.HasPrefix(refspec, "+") {
			c.flags = append(c.flags, flag{name: "force"})
		}
	}
	if c.has("force-with-lease") {
		c.flags = append(c.flags, flag{name: "force"})
	}
}

func (h *hearing) checkout(c *command) {
	if c.dashes < 0 && c.operand(0) == "checkout" && !c.has("create") {
		// Without "--", git takes a name for a path if it is one, and patterns should too.
		for i, name := range c.from(1) {
			if i > 0 || h.exists(h.here(name)) && (name == "." || !h.isBranch(name)) || slices.Contains(h.Guarded, name) || strings.ContainsAny(plain(name), "*:") {
				c.dashes = i + 1
				break
			}
		}
	}
	if c.dashes >= 0 && c.dashes < len(c.operands) {
		h.revert(c, c.from(c.dashes))
	} else if c.has("force") {
		h.revert(c, []string{":/"})
	}
}

func (h *hearing) isBranch(name string) bool {
	top, _ := h.repository(h.dirs[0])
	return h.exists(path.Join(top, ".git/refs/heads", name))
}

func (h *hearing) stash(c *command) {
	switch c.operand(1) {
	case "drop", "clear", "create", "store":
	case "push":
		h.revert(c, orElse(c.from(2), ":/"))
	default:
		if c.dashes == 1 {
			h.revert(c, orElse(c.from(1), ":/"))
		} else {
			h.revert(c, []string{":/"})
		}
	}
}

// revert judges git putting paths back to another version. A guarded file that is
// named is refused. Of a whole folder git rewrites only what differs, which
// cannot be known here, so that goes to the person.
func (h *hearing) revert(c *command, names []string) {
	h.pathspecs(names, func(name string) {
		if h.isGuardedFile(name) || !h.isFolder(h.here(name)) {
			h.change(name, replacing)
			return
		}
		dir, _ := h.resolve(h.here(name), true)
		top, tracked := h.repository(dir)
		for _, file := range h.places.guarded {
			if rel, _ := h.classOf(file); tracked && holds(dir, file) && (holds(top, h.Paths.Workspace) || holds(h.Paths.Workspace, top)) {
				h.ask(ruleUnseen, "`git %s` here may rewrite or delete guarded files, such as %s. Name the files that you mean.", shown(c.operand(0)), shown(rel))
				return
			}
		}
	})
}

// pathspecs calls each for the paths that git's own patterns name.
func (h *hearing) pathspecs(specs []string, each func(name string)) {
	for _, spec := range specs {
		if hasAnyPrefix(spec, ":!", ":^", ":(exclude") {
			continue
		}
		if rest, fromTop := strings.CutPrefix(spec, ":/"); fromTop {
			top, tracked := h.repository(h.dirs[0])
			if !tracked {
				continue
			}
			spec = path.Join(top, rest)
		}
		each(spec)
		if strings.Contains(spec, "*") {
			for _, file := range h.guardedMatching(spec) {
				each(file)
			}
		}
	}
}

// guardedMatching returns the guarded files that a pathspec covers; its * crosses folders.
func (h *hearing) guardedMatching(spec string) []string {
	spec = h.here(plain(spec))
	if !h.spend(len(h.places.guarded) * len(spec)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.places.guarded), func(file string) bool { return !holds(spec, file) && !matchText(spec, file) })
}

func (h *hearing) printedByGit(c *command) string {
	switch c.operand(0) {
	case "rev-parse":
		if top, tracked := h.repository(c.dirs[0]); tracked && c.has("show-toplevel") {
			return top
		}
	case "ls-files":
		names := []string{unknown}
		for _, spec := range orElse(c.from(1), ".") {
			names = append(names, h.guardedMatching(spec)...)
		}
		return strings.Join(names, "\n")
	}
	return unknown
}
