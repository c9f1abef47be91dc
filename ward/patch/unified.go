package patch

import (
	"strconv"
	"strings"

	"familiar/model"
)

const noFile = "/dev/null"

// fileDiff is one file's part of a unified diff.
type fileDiff struct {
	from, to string
	hunks    []string
	// renamed is set by git's headers. Without them two names are a backup and its file.
	renamed bool
	// opaque marks a change that the text does not hold: binary content, a mode, a link, a copy.
	opaque     bool
	executable bool
}

func parseUnified(lines []string) ([]model.Edit, error) {
	var files []fileDiff
	inGitHeader := false
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSuffix(lines[i], "\r")
		switch {
		case strings.HasPrefix(line, "diff --git "):
			files = append(files, gitNames(line[len("diff --git "):]))
			inGitHeader = true
		case startsFile(lines[i:]):
			if !inGitHeader {
				files = append(files, fileDiff{})
			}
			file := &files[len(files)-1]
			file.from, file.to = withoutPrefixes(fileName(line[4:]), fileName(lines[i+1][4:]))
			inGitHeader = false
			i++
		case strings.HasPrefix(line, "@@"):
			if len(files) == 0 {
				return nil, faultAt(i, "name the file on --- and +++ lines before its first hunk")
			}
			length, whole := hunkLength(lines[i:])
			if !whole {
				return nil, faultAt(i, "the hunk has fewer lines than its header says; make the diff again")
			}
			file := &files[len(files)-1]
			file.hunks = append(file.hunks, lines[i:i+length]...)
			i += length - 1
		case inGitHeader:
			files[len(files)-1].gitHeader(line)
		case len(files) > 0 && isChange(line):
			// Skipping it would apply only a part of the change.
			return nil, faultAt(i,
				"this change is outside any hunk; start each line of context before it with a space")
		}
	}
	edits := make([]model.Edit, len(files))
	for i, file := range files {
		var err error
		if edits[i], err = file.edit(); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// isChange tells an added or removed line from the separators of a mailed patch.
func isChange(line string) bool {
	return strings.HasPrefix(line, "+") || (strings.HasPrefix(line, "-") && line != "-- " && line != "---")
}

func startsFile(lines []string) bool {
	return len(lines) > 1 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ")
}

// hunkLength counts a hunk's lines with its header. Models miscount, so the
// header's numbers only settle what a line that could be either thing is.
func hunkLength(lines []string) (length int, whole bool) {
	_, oldLeft, newLeft := hunkRange(lines[0])
	for length = 1; length < len(lines); length++ {
		line := strings.TrimSuffix(lines[length], "\r")
		counted := oldLeft <= 0 && newLeft <= 0
		// "--- a" and "+++ b" start a file, unless the header counts them as changed lines.
		lastPair := oldLeft == 1 && newLeft == 1
		hunkFollows := length+2 < len(lines) && strings.HasPrefix(lines[length+2], "@@")
		nextFile := startsFile(lines[length:]) && (counted || (!lastPair && hunkFollows))
		switch {
		case nextFile || counted && line == "-- ": // git format-patch signs off with that line
			return length, true
		case line == "" && counted && !continuesHunk(lines[length+1:]):
			return length, true
		case line == "" || line[0] == ' ':
			oldLeft--
			newLeft--
		case line[0] == '-':
			oldLeft--
		case line[0] == '+':
			newLeft--
		case line[0] != '\\':
			return length, true
		}
	}
	// Context missing from the end shortens both sides alike; anything else is a file cut short.
	return length, oldLeft == newLeft || oldLeft <= 0 && newLeft <= 0
}

func continuesHunk(lines []string) bool {
	return len(lines) > 0 && lines[0] != "" &&
		strings.ContainsAny(lines[0][:1], " +-") && !startsFile(lines)
}

// hunkRange reads "@@ -start,old +start,new @@". The start is -1 if it gives none.
func hunkRange(header string) (start, oldCount, newCount int) {
	fields := strings.Fields(header)
	if len(fields) < 3 || fields[1][0] != '-' || fields[2][0] != '+' {
		return -1, 0, 0
	}
	start, oldCount = lineRange(fields[1][1:])
	_, newCount = lineRange(fields[2][1:])
	return start, oldCount, newCount
}

func lineRange(text string) (start, count int) {
	first, second, hasCount := strings.Cut(text, ",")
	start, _ = strconv.Atoi(first)
	count = 1
	if hasCount {
		count, _ = strconv.Atoi(second)
	}
	return start, count
}

// gitNames splits "a/x b/x". The halves differ only in a rename or a copy, whose own headers follow.
func gitNames(names string) fileDiff {
	half := len(names) / 2
	from, to := withoutPrefixes(fileName(names[:half]), fileName(strings.TrimSpace(names[half:])))
	return fileDiff{from: from, to: to}
}

// gitHeader reads one of the lines between "diff --git" and the hunks.
func (f *fileDiff) gitHeader(line string) {
	word, rest, _ := strings.Cut(line, " ")
	side, name, _ := strings.Cut(rest, " ")
	switch {
	case (word == "rename" || word == "copy") && side == "from":
		f.from = fileName(name)
		f.renamed = word == "rename"
		f.opaque = f.opaque || word == "copy"
	case (word == "rename" || word == "copy") && side == "to":
		f.to = fileName(name)
	case word == "new" && side == "file":
		f.from = noFile
		f.opaque = !strings.HasPrefix(name, "mode 100")
		f.executable = name == "mode 100755"
	case word == "deleted":
		f.to = noFile
	case word == "Binary" || word == "GIT" || word == "old":
		f.opaque = true
	}
}

// fileName drops a time stamp and undoes git's quoting.
func fileName(text string) string {
	name, _, _ := strings.Cut(strings.TrimSuffix(text, "\r"), "\t")
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return strings.TrimSpace(name)
}

// withoutPrefixes drops git's a/ and b/, but only as a pair: either could be a real folder.
func withoutPrefixes(from, to string) (string, string) {
	plainFrom, hasA := strings.CutPrefix(from, "a/")
	plainTo, hasB := strings.CutPrefix(to, "b/")
	if (hasA || from == noFile) && (hasB || to == noFile) {
		return plainFrom, plainTo
	}
	return from, to
}

func (f fileDiff) edit() (model.Edit, error) {
	edit := model.Edit{Path: f.to, Op: model.EditDiff}
	if len(f.hunks) > 0 {
		edit.Content = strings.Join(f.hunks, "\n") + "\n"
	}
	if f.renamed {
		edit.Path = f.from
		edit.MoveTo = f.to
	}
	switch {
	case f.to == noFile:
		return model.Edit{Path: f.from, Op: model.EditDelete}, nil
	case f.opaque:
		edit.Op = model.EditOpaque
		edit.Content = ""
	case f.from == noFile:
		created, err := Apply([]byte{}, edit)
		return model.Edit{
			Path:       f.to,
			Op:         model.EditWrite,
			Content:    string(created),
			Executable: f.executable,
		}, err
	}
	return edit, nil
}
