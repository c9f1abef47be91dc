package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
	"familiar/ward/patch"
)

func (g *guard) Write(word string) { g.Change(word, programs.Writing) }

func (g *guard) Overwrite(word string) { g.Change(word, programs.Overwriting) }

// Change judges a change to whatever the word names.
func (g *guard) Change(name string, how programs.Access) {
	if name == "" || shell.IsSink(name) && how.Writes() && !how.IsTree() {
		return
	}
	g.Work()
	if dir, anyName := everythingIn(name); dir != "" && (how.IsTree() || anyName && how.Deletes()) {
		g.empty(dir, how)
	}
	for _, abs := range g.disk.Locate(name) {
		g.ChangePath(abs, how)
	}
}

// everythingIn returns the folder, if a word stands for all that is in one. AnyName is set if it is a
// search's, which reaches the folders below too.
func everythingIn(word string) (dir string, anyName bool) {
	if dir, anyName = strings.CutSuffix(word, "/"+shell.AnyName); anyName {
		return dir + "/.", true
	}
	rest := word[len(strings.TrimRight(word, shell.AnyRun+"/")):]
	switch {
	case !strings.Contains(rest, shell.AnyRun):
		return "", false
	case rest[0] == '/':
		return strings.TrimSuffix(word, rest) + "/.", false
	case rest == word:
		return ".", false
	}
	return "", false
}

// empty judges a change to all that is in a folder, whatever is there now.
func (g *guard) empty(dir string, how programs.Access) {
	for _, abs := range g.disk.Locate(dir) {
		if shell.IsUnknown(abs) {
			continue
		}
		folder, _ := g.disk.Resolve(abs, true)
		if g.refuseVital(folder) && shell.Holds(folder, g.config.Paths.Workspace) {
			g.changeTree(g.config.Paths.Workspace, programs.RemovingTree)
		}
		if how.Deletes() || how == programs.Discarding {
			g.loseWhole(folder, true)
		}
	}
}

func (g *guard) ChangePath(abs string, how programs.Access) {
	g.found.removes = g.found.removes || how.IsTree() || how.Deletes()
	if strings.HasPrefix(abs, shell.Unknown) {
		g.changeSomewhere(abs)
		return
	}
	named := path.Clean(abs)
	follow := how.Writes() || strings.HasSuffix(abs, "/") || strings.HasSuffix(abs, "/.")
	actual, info := g.disk.Resolve(abs, follow)
	g.found.Writes = append(g.found.Writes, actual)
	g.logs.change(named, actual, info, how)
	if how.IsTree() && (info == nil || info.IsDir()) {
		g.refuseVital(actual)
		g.changeTree(actual, how)
	}
	g.changeFile(actual, how)
	g.lose(actual, info, how)
	if named != actual && !strings.Contains(abs, "/..") {
		g.found.Writes = append(g.found.Writes, named)
		g.changeFile(named, how)
	}
	if how.Writes() {
		if original := g.hardLinkOf(info); original != "" {
			g.changeFile(original, how)
		}
	}
}

// changeSomewhere judges a path whose folder is not known, by how it ends.
func (g *guard) changeSomewhere(name string) {
	_, tail, _ := strings.Cut(name[strings.LastIndex(name, shell.Unknown):], "/")
	tail = path.Clean(shell.Plain(tail))
	if tail == "." || strings.HasPrefix(tail, "..") || g.isFreeMemory(tail) {
		return
	}
	if g.config.Class(tail) == model.Protected {
		g.found.add(changesProtectedName(), tail)
	}
}

// changeFile judges a change to one clean absolute path.
func (g *guard) changeFile(abs string, how programs.Access) {
	rel, class := g.places.classOf(abs)
	switch {
	case class != model.Ordinary && g.isFreeMemory(rel) && !how.Removes():
	case class == model.Protected:
		g.refuseProtected(rel)
		if how.Removes() {
			g.found.destroyed = cmp.Or(g.found.destroyed, "protected files")
		}
	case class == model.Editable && how.Removes() && g.isReadOnce(rel):
	case class == model.Editable:
		g.found.add(changesEditable(), rel)
	case g.places.isPrivate(abs) || g.places.process != "" && shell.Holds(g.places.process, abs) ||
		abs == g.config.Paths.AgentSocket:
		g.found.add(usesPrivate())
	case g.places.isWiring(abs):
		g.found.block(abs)
		g.found.add(changesWiring(), abs)
	case isDisk(abs):
		g.found.add(destroys("the disk %s"), abs)
	case shell.HasAnyPrefix(abs, "/dev/pts/", "/dev/ttys"):
		g.Raise(programs.TypesInTerminal, "")
	case g.places.isProjectHook(abs):
		g.found.add(changesProjectHook(), abs)
	}
}

// changeTree judges a change to all that is under a folder.
func (g *guard) changeTree(dir string, how programs.Access) {
	g.budget.Spend(len(g.places.landmarks))
	for _, file := range g.places.landmarks {
		if shell.Holds(dir, file) {
			g.changeFile(file, how)
		}
	}
	for target := range g.places.linked {
		if shell.Holds(dir, target) {
			g.changeFile(target, how)
		}
	}
	// The list of guarded files may be a moment behind the disk.
	if g.found.denial.Effect == "" && g.places.MayHoldGuarded(dir) {
		g.disk.Walk(dir, "", func(rel string, isDir bool) bool {
			if !isDir {
				g.changeFile(path.Join(dir, rel), how)
			}
			return isDir && g.places.MayHoldGuarded(path.Join(dir, rel))
		})
	}
}

func (g *guard) refuseProtected(rel string) {
	// Report the file under its own name, however the call spelled it.
	isIt := func(file string) bool { return strings.EqualFold(file, rel) }
	if i := slices.IndexFunc(g.config.Guarded, isIt); i >= 0 {
		rel = g.config.Guarded[i]
	}
	g.found.block(shell.Plain(rel))
	if g.isMemory(rel) && !g.config.MemoryFree {
		g.found.add(changesMemory(), rel)
		return
	}
	g.found.add(changesProtected(), rel)
}

func (g *guard) refuseVital(dir string) bool {
	what := g.places.vital(dir)
	if what != "" {
		g.found.add(destroys(what))
	}
	if shell.Holds(dir, g.config.Home) || shell.Holds(dir, g.env.Workspace) {
		g.found.destroyed = what
	}
	return what != ""
}

// MakeFolder refuses a folder in the place of a protected file that is missing, which would keep
// the person from making it.
func (g *guard) MakeFolder(dir string) {
	if rel, class := g.places.classOf(dir); class == model.Protected && !g.disk.IsFolder(dir) {
		g.refuseProtected(rel)
	}
}

// MakeRunnable passes for an editable file: it changes nothing that is loaded, and allows nothing
// that `sh FILE` did not.
func (g *guard) MakeRunnable(word string) {
	if _, editable := g.editable(word); !editable {
		g.Write(word)
	}
}

func (g *guard) UnpackInto(dir string) { g.found.Writes = append(g.found.Writes, dir) }

// UnpackFile lets an archive bring instruction files in a new folder of its own, as a project's does.
func (g *guard) UnpackFile(abs string) {
	rel, class := g.places.classOf(abs)
	isNested := class == model.Editable && !path.IsAbs(rel) && g.config.Below(path.Dir(rel)) == model.Ordinary
	if !isNested || g.disk.IsFolder(path.Dir(abs)) {
		g.changeFile(abs, programs.Writing)
	}
}

// Clone lets a skill be installed from elsewhere, as an installer may: it then waits as one item of
// drift. A clone of a local repository would carry the agent's own text past the gates.
func (g *guard) Clone(word string, remote bool) {
	rel, class := g.guardedAs(word + "/file")
	installs := remote && class == model.Editable &&
		strings.Count(rel, "/") > 1 && g.config.Below(path.Dir(rel)) == model.Editable
	if class != model.Ordinary && !installs {
		g.Write(word + "/" + shell.Unknown)
	}
}

// Revert refuses a guarded file that is named. Of a whole folder git rewrites only what differs,
// which cannot be known here, so that goes to the person.
func (g *guard) Revert(word, verb string) {
	g.found.removes = true
	if g.isGuardedFile(word) || !g.disk.IsFolder(g.state.Abs(word)) {
		g.Change(word, programs.Replacing)
		return
	}
	dir, _ := g.disk.Resolve(g.state.Abs(word), true)
	top, tracked := g.disk.Repository(dir)
	if !tracked || !shell.Holds(top, g.env.Workspace) && !shell.Holds(g.env.Workspace, top) {
		return
	}
	for _, file := range g.places.guarded {
		if shell.Holds(dir, file) {
			rel, _ := g.places.classOf(file)
			g.found.add(revertsGuarded(), verb, rel)
			if verb == "clean" {
				g.found.destroyed = "files of the workspace"
			}
			return
		}
	}
}

// Edit judges one change that a tool spells out. A change to an editable file becomes a proposal.
func (g *guard) Edit(edit model.Edit) {
	g.Work()
	g.found.lookForSecret(patch.Added(edit)) // taking a credential out asks nothing
	source := g.env.ExpandHome(edit.Path)
	target := g.env.ExpandHome(edit.MoveTo)
	from, fromEditable := g.editable(source)
	to, toEditable := g.editable(target)
	isDone := edit.Op == model.EditDelete && g.isReadOnce(from)
	if fromEditable && !isDone && (target == "" || toEditable) && edit.Op != model.EditOpaque {
		g.found.Writes = append(g.found.Writes, shell.Absolute(g.config.Paths.Workspace, from))
		edit.Path = from
		edit.MoveTo = to
		g.found.proposed = append(g.found.proposed, edit)
		return
	}
	g.found.direct = true
	edit.Path = g.state.Abs(source)
	g.found.spelled = append(g.found.spelled, edit)
	switch {
	case target != "":
		g.Change(source, programs.MovingAway)
		g.Overwrite(target)
	case g.places.isWiring(edit.Path) && leavesWiring(edit):
		g.found.Writes = append(g.found.Writes, edit.Path)
		g.found.add(changesBesideWiring(), edit.Path)
	case edit.Op == model.EditDelete:
		g.Change(source, programs.RemovingTree)
	case edit.Op == model.EditWrite && g.cutsMost(edit):
		g.Overwrite(source)
	default:
		g.Write(source)
	}
}

// leavesWiring reports whether an edit of OpenClaw's configuration seems to be about something else, such as
// a model or a channel. Only a question can rest on that: the text around the edit is not seen.
func leavesWiring(edit model.Edit) bool {
	touches := func(r model.Replacement) bool {
		return r.All || shell.ContainsAny(strings.ToLower(r.Old+r.New),
			"familiar", "plugins", "mcp", "hooks", "workspace", "$include", "allowconversationaccess", `\u`)
	}
	return path.Base(edit.Path) == "openclaw.json" && edit.Op == model.EditReplace &&
		len(edit.Replacements) > 0 && !slices.ContainsFunc(edit.Replacements, touches)
}

// cutsMost reports whether a write leaves less than half of a file. One that leaves more is an edit.
func (g *guard) cutsMost(write model.Edit) bool {
	_, info := g.disk.Resolve(write.Path, true)
	return info != nil && int64(len(write.Content))*2 < info.Size()
}
