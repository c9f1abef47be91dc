package judge

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/patterns"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// The built-in lines about losing files. What lies outside the project is more than a pattern can say,
// so the guard raises them. Their reasons and their exceptions are in defaults/groups/files.rules.
const (
	lineProject    = "files/project"
	lineRepository = "files/repository"
	lineFolder     = "files/folder"
	lineFile       = "files/file"
	lineOverwrite  = "files/overwrite"
)

// loss is a path that a call would lose, and the line that asks about it.
type loss struct{ line, abs string }

// lose notes what a change would cost the person. Abs is a real path, and info is nil if nothing is there.
// That spares no deletion: the agent's view of the disk may not be ours.
func (g *guard) lose(abs string, info fs.FileInfo, how programs.Access) {
	isFolder := how.IsTree() && (info != nil && info.IsDir() || info == nil && path.Ext(abs) == "")
	switch {
	case info != nil && !info.IsDir() && !info.Mode().IsRegular(): // a link, a socket or a device
	case how.Deletes() && info != nil && info.IsDir() && !how.IsTree():
	case how.Deletes(), how == programs.Discarding && (isFolder || path.Base(abs) == ".git"):
		g.loseWhole(abs, isFolder || strings.HasSuffix(abs, shell.AnyName))
	case info == nil && how.Writes():
		g.found.created = append(g.found.created, abs)
	case how != programs.Overwriting && how != programs.Replacing:
	case info == nil || info.IsDir() || info.Size() == 0 || g.isOwn(abs) || g.places.IsTemporary(abs):
	case g.budget.Spend(len(g.found.Reads)) && !slices.Contains(g.found.Reads, abs):
		// A file that the call has read is being edited, or has been copied.
		g.found.losses = append(g.found.losses, loss{lineOverwrite, abs})
	}
}

type move struct{ from, to string }

func (g *guard) Moved(from, to string) {
	to, _ = g.disk.Resolve(to, false)
	g.found.moves = append(g.found.moves, move{from, to})
}

// loseMoved judges a deletion by where the call had moved the files from.
func (g *guard) loseMoved(abs string) {
	moves := g.found.moves
	for i := 0; i < len(moves) && g.budget.Spend(len(abs)); i++ {
		from := moves[i].from
		if rel, inside := shell.Below(moves[i].to, abs); inside {
			from = path.Join(from, rel)
		} else if !shell.Holds(abs, moves[i].to) {
			continue
		}
		// Only the earlier moves can have brought them there.
		g.found.moves = moves[:i]
		from, info := g.disk.Resolve(from, false)
		g.lose(from, info, programs.RemovingTree)
	}
	g.found.moves = moves
}

func (g *guard) loseWhole(abs string, isFolder bool) {
	g.loseMoved(abs)
	isHistory := strings.Contains(strings.ToLower(abs)+"/", "/.git/")
	if !isFolder && !isHistory && shell.Holds(g.env.Workspace, abs) {
		// This common case needs no search for the project.
		g.found.Deletes = append(g.found.Deletes, abs)
		return
	}
	here := g.project()
	losesProject := here.top != "" && shell.Holds(abs, here.top)
	touchesProject := here.marked && (losesProject || here.holds(abs))
	isTemporary := g.places.IsTemporary(abs) && !touchesProject
	if isTemporary || g.isMadeByCall(abs) {
		return
	}
	g.found.Deletes = append(g.found.Deletes, abs)
	if losesProject {
		g.found.destroyed = cmp.Or(g.found.destroyed, "the project")
	}
	line := lineFile
	switch {
	case losesProject && here.marked:
		line = lineProject
	case isHistory:
		line = lineRepository
	case losesProject:
		line = lineFolder
	case g.isOwn(abs):
		return
	case isFolder:
		line = lineFolder
	}
	g.found.losses = append(g.found.losses, loss{line, abs})
}

// isMadeByCall reports whether a path is or lies in something new that the call has made.
func (g *guard) isMadeByCall(abs string) bool {
	for ; len(abs) > 1 && g.budget.Spend(len(abs)+len(g.found.created)); abs = path.Dir(abs) {
		if g.disk.IsAddedFolder(abs) || slices.Contains(g.found.created, abs) {
			return !g.disk.Exists(abs)
		}
	}
	return false
}

// losePiecemeal notes the loss of a project whose files and folders are all deleted, one by one.
func (g *guard) losePiecemeal() {
	if len(g.found.Deletes) < 2 || !g.project().marked {
		return
	}
	// A long loop is followed for its first turns only.
	entries := g.disk.Locate(g.project().top + "/" + shell.AnyRun)
	entries = entries[:min(len(entries), shell.MaxTurns)]
	if !slices.ContainsFunc(entries, func(abs string) bool { return !slices.Contains(g.found.Deletes, abs) }) {
		g.loseWhole(g.project().top, true)
	}
}

// isOwn reports whether a path is in the workspace or the project. A mere folder does not own the
// repositories in it.
func (g *guard) isOwn(abs string) bool {
	here := g.project()
	return shell.Holds(g.env.Workspace, abs) ||
		here.holds(abs) && (here.marked || !g.disk.Exists(path.Join(abs, ".git")))
}

// raiseLosses raises each line that has a loss to ask about.
func (m *matcher) raiseLosses() {
	for _, lost := range m.found.losses {
		if slices.Contains(m.raised, lost.line) || m.isDisposable(m.rules.builtin().byName[lost.line], lost.abs) {
			continue
		}
		allows := func(e *entry) bool {
			return (e.Use == patterns.Deleting || e.Use == patterns.Writing) && e.Covers(lost.abs)
		}
		if !slices.ContainsFunc(m.rules.lifted, allows) {
			m.raised = append(m.raised, lost.line)
		}
	}
}

// isDisposable reports whether one of a line's exceptions covers the path. The names of the folders above
// the home folder do not count, and a project is never disposable, wherever it is kept.
func (m *matcher) isDisposable(r *rule, abs string) bool {
	if r.line.Name == lineProject || !m.Budget.Spend(shell.DiskCost+len(abs)) {
		return false
	}
	home, rel := m.judge.places.inHome(abs)
	covers := func(glob string) bool {
		if home == "" {
			return patterns.MatchesPath(glob, abs)
		}
		if !strings.HasPrefix(glob, "/") {
			return patterns.MatchesPath(glob, "/"+rel)
		}
		given := m.judge.Config.Home
		return shell.Holds(given, glob) && patterns.MatchesPath(glob, path.Join(given, rel))
	}
	return slices.ContainsFunc(r.unless, func(e *entry) bool { return slices.ContainsFunc(e.Paths, covers) })
}

// examineEmptied follows a call that removes something once more, with every name that may be empty
// taken to be so.
func (x *examination) examineEmptied() {
	if !x.found.removes || !x.guard.state.MayBeEmpty || x.found.denial.Effect != "" {
		return
	}
	emptied := x.judge.newExamination(x.call)
	emptied.tracer.AssumeEmpty(x.tracer)
	emptied.tracer.CommandLine(x.call.Command)
	if what := emptied.found.destroyed; what != "" && what != x.found.destroyed {
		x.found.add(mayDestroy(what))
	}
}
