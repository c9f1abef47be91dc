package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

func git(t *Tracer, c *Command) {
	verb := c.Operand(0)
	operands := c.From(1)
	t.state.Subshell(func() {
		for _, dir := range c.Values("C", "work-tree") {
			t.shell.ChangeDir(dir)
		}
		for _, setting := range c.Values("c") {
			gitSetting(t, c, setting)
		}
		if verb != "commit" {
			t.effects.Write(c.Value("output"))
		}
		c.ReadsOnly = gitOnlyReads(c)
		if c.ReadsOnly || c.Has("dry-run", "cached", "check") {
			return
		}
		switch verb {
		case "push":
			normalisePush(c)
		case "rm":
			pathspecs(t, operands, func(name string) { t.effects.Change(name, MovingAway) })
		case "mv":
			copier(t, c, operands)
		case "checkout", "switch":
			checkout(t, c)
		case "restore", "checkout-index":
			if c.Has("worktree") || !c.Has("staged") {
				revert(t, c, operands)
			}
		case "reset", "read-tree":
			if c.Has("hard", "merge", "keep", "u") {
				revert(t, c, []string{":/"})
			}
		case "clean":
			revert(t, c, orElse(operands, "."))
		case "stash":
			stash(t, c)
		case "apply", "am":
			if len(operands) == 0 && c.Stdin != nil {
				applyDiff(t, c, c.Stdin)
			}
			for _, name := range t.disk.ExpandWildcards(operands) {
				applyDiff(t, c, t.disk.ContentOf(name))
			}
		case "clone":
			clone(t, c)
		case "worktree":
			if c.Operand(1) == "add" {
				makeFolders(t, c.From(2))
			}
		case "config":
			t.effects.Write(c.Value("file"))
		}
	})
}

func clone(t *Tracer, c *Command) {
	source := c.Operand(1)
	target := cmp.Or(c.Operand(2), strings.TrimSuffix(path.Base(source), ".git"))
	makeFolders(t, []string{target})
	// A setting can bring in files from this machine.
	t.effects.Clone(target, isRemoteRepository(source) && len(c.Values("c", "config")) == 0)
}

func isRemoteRepository(source string) bool {
	return shell.HasAnyPrefix(source, "https://", "http://", "ssh://", "git://", "git@")
}

func gitOnlyReads(c *Command) bool {
	if c.Has("open-files-in-pager", "ext-diff") {
		return false
	}
	switch next := c.Operand(1); c.Operand(0) {
	case "", "status", "diff", "log", "show", "blame", "grep", "shortlog", "describe",
		"rev-parse", "rev-list", "ls-files", "ls-tree", "cat-file", "merge-base", "show-ref",
		"for-each-ref", "check-ignore", "version", "help":
		return true
	case "branch", "tag":
		return next == "" && !c.Has("delete", "move", "u", "set-upstream-to", "unset-upstream") || c.Has("list")
	case "remote", "reflog":
		return next == "" || next == "show" || next == "get-url"
	case "stash", "worktree":
		return next == "list" || next == "show"
	case "config":
		return c.Has("get") || next == "get" || next == "list"
	}
	return false
}

// gitSetting follows `git -c key=value`, which can make any verb run a command or stand for another.
func gitSetting(t *Tracer, c *Command, setting string) {
	key, value, _ := strings.Cut(setting, "=")
	key = strings.ToLower(key)
	if !t.budget.Enter() {
		return
	}
	defer t.budget.Leave()
	switch {
	case strings.HasPrefix(key, "alias.") && !strings.HasPrefix(value, "!"):
		t.shell.Run(slices.Concat([]string{"git"}, strings.Fields(value), c.From(1)), nil)
	case shell.ContainsAny(key, "alias.", "pager", "command", "fsmonitor", "external", "textconv"):
		t.shell.Run([]string{"sh", "-c", strings.TrimPrefix(value, "!")}, nil)
	}
}

// normalisePush adds the flags that a push implies, so that a pattern with --force sees them.
func normalisePush(c *Command) {
	for _, refspec := range c.From(1) {
		if strings.HasPrefix(refspec, ":") {
			c.Flags = append(c.Flags, options.Flag{Name: "delete"})
		}
		if strings.HasPrefix(refspec, "+") {
			c.Flags = append(c.Flags, options.Flag{Name: "force"})
		}
	}
	if c.Has("force-with-lease") {
		c.Flags = append(c.Flags, options.Flag{Name: "force"})
	}
}

func checkout(t *Tracer, c *Command) {
	if c.Dashes < 0 && c.Operand(0) == "checkout" && !c.Has("create") {
		// Without "--", git takes a name for a path if it is one, and patterns should too.
		for i, name := range c.From(1) {
			if i > 0 || isPathToGit(t, name) {
				c.Dashes = i + 1
				break
			}
		}
	}
	if c.Dashes >= 0 && c.Dashes < len(c.Operands) {
		revert(t, c, c.From(c.Dashes))
	} else if c.Has("force") {
		revert(t, c, []string{":/"})
	}
}

func isBranch(t *Tracer, name string) bool {
	top, _ := t.disk.Repository(t.state.Dirs[0])
	return t.disk.Exists(path.Join(top, ".git/refs/heads", name))
}

// isPathToGit reports whether `git checkout NAME` would take the name for a path, and not a branch.
func isPathToGit(t *Tracer, name string) bool {
	if t.disk.Exists(t.state.Abs(name)) && (name == "." || !isBranch(t, name)) {
		return true
	}
	return slices.Contains(t.env.Guarded, t.env.Workspace+"/"+name) ||
		strings.ContainsAny(shell.Plain(name), "*:")
}

func stash(t *Tracer, c *Command) {
	switch c.Operand(1) {
	case "drop", "clear", "create", "store":
	case "push":
		revert(t, c, orElse(c.From(2), ":/"))
	default:
		if c.Dashes == 1 {
			revert(t, c, orElse(c.From(1), ":/"))
		} else {
			revert(t, c, []string{":/"})
		}
	}
}

// revert follows git putting paths back to another version.
func revert(t *Tracer, c *Command, names []string) {
	pathspecs(t, names, func(name string) { t.effects.Revert(name, c.Operand(0)) })
}

// pathspecs calls each for the paths that git's own patterns name.
func pathspecs(t *Tracer, specs []string, each func(name string)) {
	for _, spec := range specs {
		if shell.HasAnyPrefix(spec, ":!", ":^", ":(exclude") {
			continue
		}
		if rest, fromTop := strings.CutPrefix(spec, ":/"); fromTop {
			top, tracked := t.disk.Repository(t.state.Dirs[0])
			if !tracked {
				continue
			}
			spec = path.Join(top, rest)
		}
		each(spec)
		if strings.Contains(spec, "*") {
			for _, file := range guardedMatching(t, spec) {
				each(file)
			}
		}
	}
}

// guardedMatching returns the guarded files that a pathspec covers; its * crosses folders.
func guardedMatching(t *Tracer, spec string) []string {
	spec = t.state.Abs(shell.Plain(spec))
	if !t.budget.Spend(len(t.env.Guarded) * len(spec)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.env.Guarded), func(file string) bool {
		return !shell.Holds(spec, file) && !shell.MatchText(spec, file)
	})
}

func printedByGit(t *Tracer, c *Command) string {
	switch c.Operand(0) {
	case "rev-parse":
		if top, tracked := t.disk.Repository(c.Dirs[0]); tracked && c.Has("show-toplevel") {
			return top
		}
	case "ls-files":
		names := []string{shell.Unknown}
		for _, spec := range orElse(c.From(1), ".") {
			names = append(names, guardedMatching(t, spec)...)
			if spec == "." && !slices.ContainsFunc(c.Flags, func(f options.Flag) bool { return f.Name != "z" }) {
				names = append(names, "./"+shell.AnyName)
			}
		}
		return strings.Join(names, "\n")
	}
	return shell.Unknown
}
