package programs

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"familiar/model"
	"familiar/ward/judge/shell"
	"familiar/ward/patch"
)

// ApplyPatch follows Codex's patch tool, called from the shell.
func (t *Tracer) ApplyPatch(text string) {
	edits, err := patch.Parse(text)
	if err != nil || shell.IsUnknown(text) {
		t.effects.Raise(BadPatch, "")
		changeAll(t, patchedFiles(text), Writing)
		return
	}
	for _, edit := range edits {
		t.effects.Edit(edit)
	}
}

func patchProgram(t *Tracer, c *Command) {
	if c.Has("dry-run") {
		return
	}
	t.state.Subshell(func() {
		t.shell.ChangeDir(cmp.Or(c.Value("directory"), "."))
		if target := cmp.Or(c.Value("output"), c.Operand(0)); target != "" {
			t.effects.Write(target)
		} else if input := c.Value("input"); input != "" {
			applyDiff(t, c, t.disk.ContentOf(input))
		} else {
			applyDiff(t, c, c.Stdin)
		}
	})
}

// applyDiff follows the files that a diff names, reading it from disk if that is where it is.
func applyDiff(t *Tracer, c *Command, diff *shell.Pipe) {
	if diff != nil && len(diff.Writers) == 1 {
		if writer := t.commands[diff.Writers[0].Index]; writer.Name == "cat" && len(writer.Operands) == 1 {
			diff = t.disk.ContentOf(writer.Operands[0])
		}
	}
	text := t.shell.Drain(diff)
	if diff != nil && diff.File != "" && t.budget.Spend(shell.FileCost) {
		content, err := model.ReadFile(diff.File, model.MaxProposalBytes)
		if err == nil || staysMissing(t, err) {
			text = string(content)
		}
	}
	if strings.TrimSpace(text) == shell.Unknown && t.host.Places.AmongGuarded(t.state.Dirs[0]) {
		t.effects.Raise(UnknownPatch, "")
	}
	strip, err := strconv.Atoi(c.Value("strip"))
	for _, name := range patchedFiles(text) {
		parts := strings.Split(name, "/")
		switch {
		case err == nil:
			name = strings.Join(withoutFolders(name, strip), "/")
		case c.Name != "git":
			t.effects.Write(path.Base(name))
		case len(parts) > 1:
			name = strings.Join(parts[1:], "/")
		}
		if dir := c.Value("directory"); dir != "" && c.Name == "git" {
			name = path.Join(dir, name)
		}
		t.effects.Write(name)
	}
}

// patchedFiles returns the names in a diff's headers. It is more lenient than
// patch.Parse, as the programs that apply diffs are: a diff that they take in part must still be seen.
func patchedFiles(text string) []string {
	var names []string
	for line := range strings.Lines(text) {
		if both, ok := strings.CutPrefix(line, "diff --git "); ok {
			names = append(names, strings.Fields(both)...)
		}
		for _, header := range [...]string{
			"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ", "--- ", "+++ ", "*** ",
		} {
			if rest, ok := strings.CutPrefix(line, header); ok {
				if name, _, _ := strings.Cut(rest, "\t"); !strings.HasPrefix(name, "/dev/null") {
					names = append(names, strings.Trim(name, " \"\r\n"))
				}
				break
			}
		}
	}
	return names
}
