package logbook

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/ward/store"
)

// place is a line of a log.
type place struct {
	file string
	line int
}

// errUnfit means that lines could not be added to a log, or could not be read back.
var errUnfit = errors.New("it is not writable, not UTF-8, or full")

// append adds the notes that today's log lacks, and returns where the last one is.
// A log that cannot take them gets a second file for the day.
func (b *Book) append(view store.View, notes []string, from logs.Origin) (at place, err error) {
	b.appending.Lock()
	defer b.appending.Unlock()
	for _, at.file = range FilesOf(view, today(view.Now)) {
		if at.line, err = appendTo(view, at.file, notes, from); !errors.Is(err, errUnfit) {
			break
		}
	}
	if err != nil {
		cause := model.Explain(err)
		return place{}, model.Errorf("the note was not kept in %s: %s", at.file, cause.Error()).
			WithHint("%s", cmp.Or(cause.Hint, "tell your person"))
	}
	return at, nil
}

func today(now time.Time) string { return now.Local().Format(time.DateOnly) }

// FilesOf returns the log that takes a day's notes, and the one that does if that is unfit.
func FilesOf(view store.View, day string) []string {
	stem := path.Join(logFolder(view), day)
	return []string{stem + ".md", stem + "-notes.md"}
}

// logFolder is a step down where the runtime has no logs of its own,
// because a log right in memory/ would make the folder look like OpenClaw's.
func logFolder(view store.View) string {
	if runtime := view.Layout().Runtime; runtime == model.ClaudeCode || runtime == model.Codex {
		return model.LogsDir + "/logs"
	}
	return model.LogsDir
}

// appendTo makes one write in append mode, so it cannot overwrite or split what the agent appends meanwhile.
func appendTo(view store.View, file string, notes []string, from logs.Origin) (line int, err error) {
	if view.Policy.Guards(file) {
		return 0, model.Errorf("the ward guards that file").WithHint("your person can leave the logs out of ward.toml")
	}
	folder, err := view.Disk.OpenFolder(path.Dir(file))
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	dir, err := folder.Open(".")
	if err != nil {
		return 0, err
	}
	defer dir.Close()
	log, err := openLog(folder, path.Base(file))
	if errors.Is(err, fs.ErrPermission) { // as when an agent under another Unix user began it
		return 0, errUnfit
	} else if err != nil {
		return 0, err
	}
	defer log.Close()
	content, err := model.ReadOpen(log, model.MaxDocumentBytes)
	if errors.As(err, new(*model.TooLargeError)) || model.IsUTF16(content) {
		return 0, errUnfit
	} else if err != nil {
		return 0, err
	}
	added := addition(string(content), notes, view.Now.Local(), from)
	if len(content)+len(added) > model.MaxDocumentBytes {
		return 0, errUnfit
	}
	if _, err := log.WriteString(added); err != nil {
		return 0, err
	}
	return logs.RememberedAt(string(content)+added, notes[len(notes)-1]), errors.Join(log.Sync(), dir.Sync())
}

// openLog opens a plain file that has no other name. The agent can make links among its logs,
// and through one the enforcer would write where the agent may not.
func openLog(folder *os.Root, name string) (*os.File, error) {
	const flags = os.O_RDWR | os.O_APPEND | syscall.O_NONBLOCK
	log, err := folder.OpenFile(name, flags|os.O_CREATE|os.O_EXCL, 0o644)
	if err == nil {
		shareWithGroup(folder, log)
	}
	if !errors.Is(err, fs.ErrExist) {
		return log, err
	}
	notPlain := model.Errorf("it is a link, or not a plain file").WithHint("move it away, and try again")
	named, err := folder.Lstat(name)
	if err != nil || !named.Mode().IsRegular() || named.Sys().(*syscall.Stat_t).Nlink > 1 {
		return nil, notPlain
	}
	if log, err = folder.OpenFile(name, flags, 0); err != nil {
		return nil, err
	}
	if opened, err := log.Stat(); err != nil || !os.SameFile(named, opened) {
		_ = log.Close()
		return nil, notPlain
	}
	return log, nil
}

// shareWithGroup lets an agent under another Unix user append to a new log, in a folder set up for that.
func shareWithGroup(folder *os.Root, log *os.File) {
	const shared = fs.ModeSetgid | 0o020
	if info, err := folder.Stat("."); err == nil && info.Mode()&shared == shared {
		_ = log.Chmod(info.Mode().Perm() &^ 0o111) // the note is kept either way
	}
}

// addition returns what to append to a log for the notes that it lacks, in its own line ends.
func addition(log string, notes []string, now time.Time, from logs.Origin) string {
	var lines strings.Builder
	for _, note := range notes {
		if logs.RememberedAt(log, note) == 0 && logs.RememberedAt(lines.String(), note) == 0 {
			lines.WriteString(logs.RememberedLine(now, note, from) + "\n")
		}
	}
	if lines.Len() == 0 {
		return ""
	}
	return strings.ReplaceAll(ending(log)+lines.String(), "\n", mdscan.UsualLineEnd(log))
}

// ending returns what ends the last thing in a log, so that a bullet after it stands alone.
func ending(log string) string {
	var fence mdscan.Fence
	last := ""
	for line := range strings.Lines(log) {
		fence.Read(mdscan.TrimEnd(line))
		last = line
	}
	end := ""
	if last != "" && !strings.HasSuffix(last, "\n") {
		end = "\n"
	}
	switch {
	case fence.Open():
		return end + fence.Closer() + "\n\n"
	case mdscan.IsBlank(last) || strings.HasPrefix(last, "- "):
		return end
	}
	return end + "\n"
}
