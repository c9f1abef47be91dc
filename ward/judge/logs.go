package judge

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/textdiff"
	"familiar/ward/judge/patterns"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
	"familiar/ward/patch"
)

const ruleLog = "daily log"

func removesLog() objection {
	return deny(ruleLog, "This would lose the daily log %s, and logs are kept. "+
		"To put old ones away, move them to a folder such as memory/archive/.")
}

func cutsLog() objection {
	return deny(ruleLog, "This would lose most of the daily log %s. Append to it instead, with >>, "+
		"an edit or `familiar remember TEXT`. To correct it, change only the lines that are wrong.")
}

// logGuard refuses what would lose a log, as far as a call shows that. What it cannot foresee, such
// as the work of a script, the enforcer's copies make good.
type logGuard struct {
	*examination
	// stored is set once the call has written in the workspace, as it does to make an archive.
	stored bool
	// putAway are the logs and folders that it has moved or packed.
	putAway []string
	// rewrites are judged last, when all that they would write is known.
	rewrites []rewrite
}

// rewrite is a write to a log.
type rewrite struct {
	log string
	// written is the path as the call has it, which may be partly unknown.
	written string
	// by is the command that was being followed, and source its first operand as a path.
	by     *programs.Command
	source string
}

// change hears of each change to a clean absolute path, as the call names it and as it really is.
func (l *logGuard) change(named, actual string, info fs.FileInfo, how programs.Access) {
	abs := actual
	if !shell.Holds(l.guard.places.logFolder(), abs) {
		abs = named
	}
	isAmongLogs := shell.Holds(l.guard.places.logFolder(), abs)
	if !how.Removes() && shell.Holds(l.env.Workspace, abs) {
		l.stored = true
	}
	switch {
	case !isAmongLogs || l.found.denial.Effect != "":
	case how.Removes():
		l.remove(abs, info, how)
	case info != nil || shell.IsUnknown(abs):
		by := l.command()
		log := l.todays(abs)
		if l.guard.places.isLog(log) && !l.isPutAway(log) {
			l.rewrites = append(l.rewrites, rewrite{log, abs, by, l.guard.state.Abs(by.Operand(0))})
		}
	}
}

// command is the one that is being followed. A tool's call has none.
func (l *logGuard) command() *programs.Command {
	if commands := l.tracer.Commands(); len(commands) > 0 {
		return commands[len(commands)-1]
	}
	return &programs.Command{}
}

func (l *logGuard) remove(abs string, info fs.FileInfo, how programs.Access) {
	if l.archives(abs) {
		l.putAway = append(l.putAway, abs)
		return
	}
	var logs []string
	switch {
	case strings.HasSuffix(abs, "/"+shell.AnyName): // find's stand-in for all that is not a log
	case shell.IsUnknown(abs):
		logs = slices.DeleteFunc(l.guard.places.SomeLogs(l.env.Workspace), func(log string) bool {
			return !mayName(abs, log)
		})
	case info == nil:
	case info.IsDir() && how.IsTree():
		logs = l.guard.places.SomeLogs(abs)
	case info.Mode().IsRegular() && l.guard.places.isLog(abs):
		logs = []string{abs}
	}
	for _, log := range logs {
		if !l.isPutAway(log) && l.refuseLoss(removesLog(), log, l.text(log), "") {
			return
		}
	}
}

func mayName(word, abs string) bool {
	return shell.MatchText(strings.ReplaceAll(shell.Plain(word), shell.Unknown, "*"), abs)
}

// archives reports whether what is being removed stays in the workspace in another form.
func (l *logGuard) archives(abs string) bool {
	c := l.command()
	if edits := l.found.spelled; len(edits) > 0 && edits[len(edits)-1].MoveTo != "" {
		return l.isKeptAt(edits[len(edits)-1].MoveTo)
	}
	switch {
	case c.Name == "" && shell.ContainsAny(" "+strings.Join(patterns.NameWords(l.call.Tool), " "), " move", " rename"):
		return !slices.ContainsFunc(l.call.Paths, func(name string) bool { return !l.isKeptAt(name) })
	case c.Name == "mv", c.Name == "git" && c.Operand(0) == "mv", c.Has("remove-source-files"):
		return l.isKeptAt(cmp.Or(c.Value("target-directory"), c.Operand(max(len(c.Operands)-1, 0))))
	case c.Name == "git" && c.Has("cached", "dry-run"):
		return true
	case slices.Contains([]string{"gzip", "bzip2", "xz", "zstd", "rename"}, c.Name):
		return true
	}
	return l.isCopied(abs)
}

// isKeptAt reports whether a log that is moved to this name is archived, and not thrown away.
func (l *logGuard) isKeptAt(name string) bool {
	abs := l.guard.state.Abs(l.env.ExpandHome(name))
	rel, inside := shell.Below(l.env.Workspace, abs)
	return inside && !strings.Contains(strings.ToLower(rel), "trash") || strings.HasPrefix(abs, shell.Unknown)
}

// isCopied reports whether the call has already packed or copied something, and read this to do so.
func (l *logGuard) isCopied(abs string) bool {
	copies := func(c *programs.Command) bool {
		switch c.Name {
		case "cp", "rsync":
			// A copy onto the log is no copy of it.
			return path.Clean(shell.Absolute(c.Dirs[0], c.Operand(max(len(c.Operands)-1, 0)))) != abs
		case "cat":
			picksFrom := func(next *programs.Command) bool { return next.ReadsOnly && next.Stdin == c.Stdout }
			return len(c.Operands) > 0 && c.Stdout != nil && c.Stdout != l.guard.disk.Written(abs) &&
				l.guard.budget.Spend(len(l.tracer.Commands())) && !slices.ContainsFunc(l.tracer.Commands(), picksFrom)
		}
		return slices.Contains([]string{"tar", "zip", "gzip", "zstd", "xz"}, c.Name)
	}
	return l.stored && l.guard.budget.Spend(len(l.tracer.Commands())) &&
		slices.ContainsFunc(l.tracer.Commands(), copies) && l.anyHolds(l.found.Reads, abs)
}

func (l *logGuard) isPutAway(log string) bool { return l.anyHolds(l.putAway, log) || l.isCopied(log) }

func (l *logGuard) anyHolds(paths []string, abs string) bool {
	return l.guard.budget.Spend(len(paths)) &&
		slices.ContainsFunc(paths, func(dir string) bool { return shell.Holds(dir, abs) })
}

// todays takes a name that `date` fills in for that of today's log.
func (l *logGuard) todays(abs string) string {
	if !shell.IsUnknown(abs) {
		return abs
	}
	log := path.Join(path.Dir(abs), time.Now().Format(time.DateOnly)+".md")
	printsToday := func(c *programs.Command) bool {
		return c.Name == "date" && (slices.Equal(c.Args, []string{"+%F"}) ||
			slices.Equal(c.Args, []string{"+%Y-%m-%d"}) || slices.Equal(c.Args, []string{"-I"}))
	}
	commands := l.tracer.Commands()
	if mayName(abs, log) && l.guard.budget.Spend(len(commands)) && slices.ContainsFunc(commands, printsToday) {
		return log
	}
	return ""
}

// finish judges the writes to logs.
func (l *logGuard) finish() {
	for _, r := range l.rewrites {
		if after, known := l.textAfter(r); known {
			l.refuseLoss(cutsLog(), r.log, l.text(r.log), after)
		}
	}
	for _, edit := range l.found.spelled {
		if log := path.Clean(edit.Path); l.guard.places.isLog(log) && edit.Op != model.EditDelete {
			before := l.text(log)
			if after, err := patch.Apply([]byte(before), edit); err == nil {
				l.refuseLoss(cutsLog(), log, before, model.Text(after))
			}
		}
	}
}

var (
	// testsForFile finds the check that makes a command start a log only if there is none.
	testsForFile = regexp.MustCompile(`(\[|\btest)\s+(!\s+)?-[efs]\s|\bnoclobber\b|\bset -C\b`)
	// deletesToEnd is a script of sed's that leaves a few lines at most.
	deletesToEnd = regexp.MustCompile(`^(\d,\$|/\.\*?/)?d$`)
)

// textAfter is what a write leaves of a log, if it replaces the text and that can be foreseen.
func (l *logGuard) textAfter(r rewrite) (text string, known bool) {
	excerpt := func() programs.Excerpt { return programs.Excerpt{Tracer: l.tracer, File: r.log, Text: l.text(r.log)} }
	if written := l.guard.disk.Written(r.written); written != nil {
		if written.Appends || testsForFile.MatchString(l.call.Command) {
			return "", false
		}
		text = excerpt().In(written)
		// Text that is made from the log itself, in a way that cannot be foreseen, is taken for a correction.
		isFromLog := slices.Contains(l.found.Reads, r.written) || slices.Contains(l.found.Reads, r.log)
		return text, !shell.IsUnknown(text) || !isFromLog
	}
	switch c := r.by; c.Name {
	case "shred":
		return "", true
	case "dd":
		return "", !shell.ContainsAny(strings.Join(c.Operands, " "), "append", "notrunc")
	case "truncate":
		size, err := strconv.ParseUint(c.Value("size"), 10, 31)
		text = l.text(r.log)
		return text[:min(len(text), int(size))], err == nil
	case "sed":
		if deletesToEnd.MatchString(shell.Plain(cmp.Or(c.Value("expression"), c.Operand(0)))) {
			return "", true
		}
		text = excerpt().PrintedBy(c)
		return text, !shell.IsUnknown(text)
	case "cp", "mv", "install", "rsync", "ditto", "ln":
		isPlain := len(c.Operands) == 2 && l.guard.disk.Exists(r.source) && !l.guard.disk.IsFolder(r.source)
		keeps := c.Has("no-dereference", "no-clobber", "backup", "ignore-existing") || c.Name == "ln" && !c.Has("force")
		return l.text(r.source), isPlain && !keeps
	}
	return "", false
}

// text is a file's, and empty if there is none to read.
func (l *logGuard) text(abs string) string {
	if !l.guard.budget.Spend(shell.DiskCost) {
		return ""
	}
	content, _ := model.ReadFile(abs, model.MaxDocumentBytes)
	l.guard.budget.Spend(len(content) / 16)
	return model.Text(content)
}

func (l *logGuard) refuseLoss(o objection, log, before, after string) bool {
	lost := textdiff.MostlyGone(before, after)
	if lost {
		rel, _ := shell.Below(l.env.Workspace, log)
		l.found.add(o, rel)
	}
	return lost
}

func (p *places) logFolder() string { return p.config.Paths.Workspace + "/" + model.LogsDir }

func (p *places) isLog(abs string) bool {
	below, inside := shell.Below(p.logFolder(), abs)
	if inside {
		_, inside = model.LogDay(model.LogsDir + "/" + below)
	}
	return inside
}

// SomeLogs returns logs that are under a folder: enough to stand for all, however many there are.
func (p *places) SomeLogs(dir string) []string {
	const mostLogs, mostFolders = 128, 32
	if shell.Holds(dir, p.logFolder()) {
		dir = p.logFolder()
	} else if !shell.Holds(p.logFolder(), dir) {
		return nil
	}
	var logs []string
	folders := []string{dir}
	for i := 0; i < min(len(folders), mostFolders) && len(logs) < mostLogs; i++ {
		folder, err := os.OpenFile(folders[i], model.ReadFlags, 0)
		if err != nil {
			continue
		}
		entries, _ := folder.ReadDir(mostLogs)
		_ = folder.Close()
		for _, entry := range entries {
			if abs := folders[i] + "/" + entry.Name(); entry.IsDir() {
				folders = append(folders, abs)
			} else if p.isLog(abs) {
				logs = append(logs, abs)
			}
		}
	}
	return logs
}
