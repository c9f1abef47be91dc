package judge

import (
	"slices"

	"familiar/model"
	"familiar/ward/judge/shell"
)

// JudgeAllowing is Judge with more patterns allowed. It also returns the folders that the call's
// commands may work in, so that a grant for one project can be kept from the others.
func (j *Judge) JudgeAllowing(call model.Call, patterns []string) (ruling Ruling, dirs []string) {
	lenient := *j
	lenient.Config.Allowed = slices.Concat(j.Config.Allowed, patterns)
	lenient.rules = newRuleBook(lenient.Config)
	lenient.rules.builtin = j.rules.builtin
	if call.Kind == "" {
		call.Kind = KindOf(call.Tool)
	}
	x := lenient.newExamination(call)
	x.examine()
	for _, c := range x.tracer.Commands() {
		dirs = append(dirs, c.Dirs...)
		for _, dir := range c.Dirs {
			for _, named := range c.Values("C", "work-tree", "git-dir", "prefix", "cwd", "dir", "directory") {
				dirs = append(dirs, shell.Absolute(dir, named))
			}
		}
	}
	// These send a command elsewhere without naming a folder in its words.
	if shell.ContainsAny(call.Command+call.Input+call.Options, "GIT_DIR=", "GIT_WORK_TREE=", "host=node") {
		dirs = append(dirs, shell.Unknown)
	}
	slices.Sort(dirs)
	return x.ruling(), slices.Compact(dirs)
}
