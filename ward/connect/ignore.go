package connect

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/mdscan"
)

// localFiles are the project's files that name this machine's paths and hold nothing meant to be shared.
func (c Connection) localFiles() []string {
	var local []string
	meant := c.wiring().Local
	for _, origin := range c.Origins {
		if c.inProject(origin.Path) && (origin.Created || slices.Contains(meant, origin.Path)) {
			local = append(local, origin.Path)
		}
	}
	return local
}

func (c Connection) inProject(path string) bool {
	return c.Project != "" && strings.HasPrefix(path, c.Project+"/")
}

// ignoreFile is a list of what git ignores under the folder top.
type ignoreFile struct{ path, top string }

// ignoreFiles lists where our lines may be, and first where they go: the repository's own list, which is
// never shared, or else the .gitignore of a workspace that may yet become a repository.
func (c Connection) ignoreFiles() []ignoreFile {
	var files []ignoreFile
	if top := model.CheckoutOf(c.Project); top != "" {
		files = append(files, ignoreFile{filepath.Join(gitFolder(top), "info", "exclude"), top})
	}
	if c.Project == c.Workspace {
		files = append(files, ignoreFile{filepath.Join(c.Project, ".gitignore"), c.Project})
	}
	return files
}

// gitFolder follows the pointers by which a worktree or a submodule names its repository.
func gitFolder(top string) string {
	follow := func(pointer, otherwise string) string {
		if target := model.GitPointer(pointer); target != "" && exists(filepath.Join(target, "HEAD")) {
			return target
		}
		return otherwise
	}
	own := follow(filepath.Join(top, ".git"), filepath.Join(top, ".git"))
	return follow(filepath.Join(own, "commondir"), own)
}

// planIgnoring makes git ignore these files of the connection, and no others.
func (p *Plan) planIgnoring(local []string) {
	c := p.Connection
	for i, file := range c.ignoreFiles() {
		before, err := readSettings(file.path)
		if info, _ := os.Stat(filepath.Dir(filepath.Dir(file.path))); err != nil || info == nil || !info.IsDir() {
			continue // git cannot read it either
		}
		if i > 0 && local != nil {
			return
		}
		after := []byte(file.with(string(before), c, local))
		if string(after) == string(before) {
			continue
		}
		if len(after) == 0 {
			after = nil
		}
		p.Changes = append(p.Changes, model.Change{Path: file.path, Before: before, After: after})
	}
}

// with returns the text with the connection's lines for these files, in place of any earlier ones.
func (f ignoreFile) with(text string, c Connection, local []string) string {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?", "\r", "?")
	pattern := func(path string) string { return escape.Replace(strings.TrimPrefix(path, f.top)) }
	eol := lineEnd(text)
	// Worktrees share one list, so only a .gitignore, which other machines read, leaves out the folder.
	start := fmt.Sprintf("# familiar: this machine's wiring of %s", c.Harness)
	if filepath.Base(f.path) == "exclude" {
		start += " in " + escape.Replace(c.Project)
	}
	block := ""
	for _, path := range local {
		block += pattern(path) + eol
	}
	if block != "" {
		block = start + eol + block + blockEnd + eol
	}
	if before, rest, found := strings.Cut(text, start+eol); found {
		if _, after, closed := strings.Cut(rest, blockEnd); closed {
			return before + block + strings.TrimPrefix(after, eol)
		}
	}
	// Ours goes first, which leaves the person's lines as they are, and the last word with them.
	rest := strings.TrimPrefix(text, mdscan.ByteOrderMark)
	return text[:len(text)-len(rest)] + block + rest
}

// Tracked returns those of the connection's files that git would share with other machines.
func (c Connection) Tracked(ctx context.Context) []string {
	// A repository's own settings can name a monitor to run.
	args := []string{"-C", c.Project, "-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "-z", "--"}
	var ours []string
	for _, origin := range c.Origins {
		if c.inProject(origin.Path) {
			ours = append(ours, origin.Path)
		}
	}
	if ours == nil {
		return nil
	}
	listed, _ := exec.CommandContext(ctx, "git", append(args, ours...)...).Output() // it need not be a repository
	return strings.FieldsFunc(string(listed), func(r rune) bool { return r == 0 })
}
