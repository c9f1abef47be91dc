package judge

import (
	"path"
	"slices"
	"strings"
)

// builtin follows the commands that change the shell itself, and reports whether c is one.
func (h *hearing) builtin(c *command) bool {
	switch c.name {
	case "cd", "pushd":
		target := strings.Join(h.variable("HOME"), " ")
		if len(c.operands) > 0 {
			target = c.operands[0]
		}
		if target == "-" {
			target = h.variable("OLDPWD")[0]
		}
		if c.name == "pushd" && h.spend(len(h.pushed)) {
			h.pushed = append(slices.Clip(h.pushed), h.dirs)
		}
		h.changeDir(target)
	case "popd":
		if last := len(h.pushed) - 1; last >= 0 {
			h.set("OLDPWD", h.dirs[0])
			h.before = nil
			h.dirs = h.pushed[last]
			h.pushed = h.pushed[:last]
		} else {
			h.changeDir(h.variable("OLDPWD")[0])
		}
	case "set":
		if c.dashes >= 0 {
			h.params = append([]string{"sh"}, c.operands...)
		}
	case "shift":
		if len(h.params) > 1 {
			h.params = h.params[1:]
		}
	case "mapfile", "readarray":
		if len(c.operands) > 0 {
			h.set(c.operands[len(c.operands)-1], orElse(lines(h.drain(c.stdin)), "")...)
		}
	case "read":
		value := unknown
		if len(c.operands) == 1 && c.stdin != nil && c.stdin.text != "" {
			value, _, _ = strings.Cut(c.stdin.text, "\n")
		}
		for _, name := range c.operands {
			h.set(name, value)
		}
	case "unset":
		for _, name := range c.operands {
			h.set(name, "")
		}
	case "shopt":
		h.dotGlob = h.dotGlob || slices.Contains(c.operands, "dotglob")
	case "trap":
		h.busy = true
		if len(c.operands) > 1 {
			h.subshell(func() { h.script(c.operands[0]) })
		}
	case "alias":
		h.busy = true
		for _, definition := range c.operands {
			if _, body, ok := strings.Cut(definition, "="); ok {
				h.subshell(func() { h.script(body) })
			}
		}
	default:
		return false
	}
	return true
}

func (h *hearing) changeDir(target string) {
	var dirs []string
	for _, abs := range h.locate(target) {
		dir := abs
		if !isUnknown(abs) {
			dir = path.Clean(abs)
		}
		if h.isPrivate(dir) {
			h.refusePrivate()
		}
		if len(dirs) < maxDirs && len(dir) <= maxPathBytes {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) > 0 {
		h.set("OLDPWD", h.dirs[0])
		h.before = h.dirs
		h.dirs = dirs
	}
}
