package logs

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"familiar/memory"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/words"
)

// When two machines change one file, a sync program keeps both versions and renames one.
var (
	// conflictMark matches the end of a name that says so.
	conflictMark = sync.OnceValue(func() *regexp.Regexp {
		const word = `(?:conflict|conflit|konflikt|конфликт|冲突|衝突|競合|충돌)`
		return regexp.MustCompile(`(?i)(?:` + strings.Join([]string{
			`\.sync-conflict-\d.*`,                        // Syncthing
			` ?[(\[（].*` + word + `.*`,                    // Dropbox, Nextcloud, Obsidian, Seafile, pCloud, Unison
			`[_-]conflict-\d{4}.*`,                        // older ownCloud, Cozy
			`(?:\.conflict ?\d*)+`,                        // Resilio, rclone
			`_[^_]+_\w+-\d\d-\d+-\d{4}_\w*` + word + `.*`, // Synology
			`_conf\(\d+\)`,                                // Google Drive
		}, "|") + `)$`)
	})
	// copyMark matches an ending that a file of its own may have too: the number
	// that iCloud or Google Drive adds, or the machine's name that OneDrive does.
	copyMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?: \d{1,2}| ?\(\d+\)|-\p{Lu}.*|-[^-\d]+-(?:MacBook|iMac|Mac|PC).*)$`)
	})
	// lateMark is rclone's, which comes after the extension.
	lateMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\.md\.(?:conflict|\.path)\d+$`) })
)

// OriginalOf returns the file of which this may be a conflict copy, or "". Unless sure, only the content can tell.
func OriginalOf(file string) (original string, sure bool) {
	folder, name := path.Split(file)
	ext := path.Ext(name)
	stem := strings.TrimSuffix(name, ext)
	if !strings.EqualFold(ext, ".md") {
		if at := lateMark().FindStringIndex(file); at != nil {
			return file[:at[0]+len(".md")], true
		}
		return "", false
	}
	if len(stem) == len(time.DateOnly) && mdscan.HasShape(stem, "0000-00-00") { // nearly every log
		return "", false
	}
	if at := conflictMark().FindStringIndex(stem); at != nil {
		return folder + stem[:at[0]] + ext, true
	}
	if at := copyMark().FindStringIndex(stem); at != nil {
		return folder + stem[:at[0]] + ext, false
	}
	return "", false
}

// CopiesOf returns the files beside original whose names could be those of its conflict copies.
func CopiesOf(workspace, original string) []string {
	items, _ := os.ReadDir(filepath.Join(workspace, path.Dir(original))) // List reports a folder that cannot be read
	stem := strings.TrimSuffix(path.Base(original), path.Ext(original))
	var copies []string
	for _, item := range items {
		if !strings.HasPrefix(item.Name(), stem) || item.IsDir() {
			continue
		}
		file := path.Join(path.Dir(original), item.Name())
		if of, _ := OriginalOf(file); of == original {
			copies = append(copies, file)
		}
	}
	return copies
}

// MostlyShared reports whether two versions have half or more of the shorter one in common.
func MostlyShared(shared, a, b int) bool { return shared > 0 && 2*shared >= min(a, b) }

// ParseInFolder is [Parse] for a file in its folder. A conflict copy keeps only the entries that its
// original and the copies before it lack. They have the ids that they would have in the original, so a
// mark outlives both the conflict and its mending.
func ParseInFolder(workspace, file string, content []byte) Log {
	original, _ := OriginalOf(file)
	if day, _ := DayOf(original); day == "" || !isOfDay(file, day) {
		return Parse(file, content)
	}
	known := map[string]bool{}
	if content, err := model.ReadFile(filepath.Join(workspace, original), model.MaxDocumentBytes); err == nil {
		addIDs(known, Parse(original, content).Entries)
	}
	log, isCopy := parseAsCopy(file, content, known)
	if !isCopy {
		return Parse(file, content)
	}
	var earlier []memory.Entry
	for _, other := range CopiesOf(workspace, original) {
		if other >= file {
			break
		}
		if content, err := model.ReadFile(filepath.Join(workspace, other), model.MaxDocumentBytes); err == nil {
			if version, isCopy := parseAsCopy(other, content, known); isCopy {
				earlier = append(earlier, version.Entries...)
			}
		}
	}
	addIDs(known, earlier)
	foldKnown(&log, known)
	log.Warnings = append(log.Warnings, ConflictCopy(file, original, len(log.Entries)))
	return log
}

func isOfDay(file, day string) bool {
	own, _ := DayOf(file)
	return own == day
}

// parseAsCopy parses a log under its original's name, and reports whether it is a copy of the log that has these ids.
func parseAsCopy(file string, content []byte, known map[string]bool) (Log, bool) {
	original, sure := OriginalOf(file)
	if !sure && len(known) == 0 {
		return Log{}, false
	}
	log := parseLogAs(file, original, Text(content))
	shared := 0
	for _, e := range log.Entries {
		if known[e.ID] {
			shared++
		}
	}
	return log, sure || MostlyShared(shared, len(log.Entries), len(known))
}

func addIDs(ids map[string]bool, entries []memory.Entry) {
	for _, e := range entries {
		ids[e.ID] = true
	}
}

// foldKnown turns each run of the entries with these ids into a fold.
func foldKnown(l *Log, known map[string]bool) {
	lines := strings.Split(l.Text, "\n")
	for i := 0; i < len(l.Entries); i++ {
		first := l.Entries[i]
		if !known[first.ID] {
			continue
		}
		for i+1 < len(l.Entries) && known[l.Entries[i+1].ID] {
			i++
		}
		last := l.Entries[i].EndLine
		text := strings.Join(lines[first.Line-1:last], "\n")
		l.Folds = append(l.Folds, memory.Fold{
			Label: "same as the other version", Line: first.Line, EndLine: last, Text: text,
		})
	}
	slices.SortStableFunc(l.Folds, func(a, b memory.Fold) int { return a.Line - b.Line })
	l.Entries = slices.DeleteFunc(l.Entries, func(e memory.Entry) bool { return known[e.ID] })
}

// ConflictCopy is the warning for a conflict copy that has this many entries of its own.
func ConflictCopy(file, original string, own int) model.Problem {
	problem := model.Problem{
		File:    file,
		Message: "is a sync conflict copy of " + original,
		Fix:     "move what you want to keep into " + original + ", then delete the copy",
	}
	if own == 0 {
		problem.Message += ", with no entry of its own"
		problem.Fix = "delete the copy once you have compared the two"
	} else {
		problem.Message += ", with " + words.Count(own, "entry") + " of its own"
	}
	return problem
}
