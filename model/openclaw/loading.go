package openclaw

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"familiar/model"
	"familiar/model/words"
)

// OpenClaw's caps, in UTF-16 units.
const (
	defaultTotalCap = 60_000
	userCap         = 4_000
	// leastRoom is what must be left of the total for another file to be loaded.
	leastRoom = 64
	// refusalNotice is about the length of what stands in for a file that is refused.
	refusalNotice = 48
)

const (
	maxFileBytes  = 2 << 20
	bootstrapFile = "BOOTSTRAP.md"
)

// Files lists the files that OpenClaw loads, in order.
func Files() []string {
	return []string{
		model.AgentsFile, model.SoulFile, model.IdentityFile, model.UserFile, bootstrapFile, model.MemoryFile,
	}
}

// Skips says why the agent does not load a file of its workspace, as a clause that follows "since".
// It says nothing of a file that is loaded, or that would be if it existed.
func (a Agent) Skips(file string) string {
	info, err := os.Lstat(filepath.Join(a.Workspace, file))
	switch {
	case a.Injection == "never":
		return `contextInjection is "never"`
	case !slices.Contains(Files(), file):
		return "it looks only for " + usualName(file) + " at the top of the workspace"
	case err != nil:
		return ""
	case info.Mode()&os.ModeSymlink != 0:
		return "it is a symlink"
	case info.Size() > maxFileBytes:
		return "it is over 2 MiB"
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Nlink > 1 {
		return "it has another hard link"
	}
	return ""
}

func usualName(file string) string {
	for _, name := range Files() {
		if strings.EqualFold(name, file) {
			return name
		}
	}
	return model.MemoryFile
}

// Allowance returns how much of MEMORY.md the agent loads, if it does not skip it.
func (a Agent) Allowance() model.Allowance {
	allowance := model.DefaultAllowance()
	allowance.Source = "OpenClaw's default"
	if a.FileCap > 0 {
		allowance.Limit = a.FileCap
		allowance.Source = "OpenClaw's bootstrapMaxChars"
	}
	// MEMORY.md comes last, so it gets what the others leave of the total.
	left := cmp.Or(max(a.TotalCap, 0), defaultTotalCap)
	for _, file := range Files() {
		if file != model.MemoryFile {
			left -= a.cost(file, min(allowance.Limit, left))
		}
	}
	if left < leastRoom {
		left = 1
	}
	if left < allowance.Limit {
		allowance.Limit = left
		allowance.Source = "what OpenClaw's bootstrapTotalMaxChars leaves after the other files"
	}
	return allowance
}

// cost returns how much of the total a file takes.
func (a Agent) cost(file string, limit int) int {
	path := filepath.Join(a.Workspace, file)
	if a.Skips(file) != "" {
		return refusalNotice
	}
	content, err := model.ReadFile(path, maxFileBytes)
	switch {
	case err != nil && (file == model.UserFile || file == bootstrapFile):
		return 0
	case err != nil:
		return words.Units("[MISSING] Expected at: " + path)
	case file == model.UserFile:
		limit = min(limit, userCap)
	}
	length := words.Units(strings.TrimRightFunc(string(content), unicode.IsSpace))
	// A long AGENTS.md becomes a digest of its rules, which the limit bounds.
	if length <= limit || file == model.AgentsFile {
		return min(length, limit)
	}
	cut := CutOf(file, length, limit)
	return cut.Head + cut.Notice + cut.Tail
}

// Cut is what stands in for a file that is over its limit: the start of it, a notice, and the end of it.
type Cut struct {
	Head, Notice, Tail int
}

// CutOf shares a limit out. What the notice leaves goes three parts to the head and one to the tail.
func CutOf(file string, length, limit int) Cut {
	const leastText = 16
	long := func(head, tail int) int {
		return min(head, 1) + min(tail, 1) + words.Units(fmt.Sprintf(
			"\n[...truncated, read %s for full content...]\n…(truncated %[1]s: kept %d+%d chars of %d)…\n",
			file, head, tail, length))
	}
	notice := long
	if limit-long(1, 1) < leastText {
		notice = func(head, tail int) int {
			return words.Units(fmt.Sprintf("[…truncated %d+%d/%d]", head, tail, length))
		}
	}
	// The notice states the two lengths, so its own depends on them. OpenClaw settles that in three rounds.
	var c Cut
	for range 3 {
		room := max(limit-notice(c.Head, c.Tail), 0)
		c.Head = room * 3 / 4
		c.Tail = room / 4
	}
	for c.Head+c.Tail > 0 {
		over := c.Head + notice(c.Head, c.Tail) + c.Tail - limit
		if over <= 0 {
			break
		}
		if c.Tail > 0 {
			c.Tail = max(c.Tail-over, 0)
		} else {
			c.Head = max(c.Head-over, 0)
		}
	}
	c.Notice = min(notice(c.Head, c.Tail), max(limit, 0))
	return c
}
