package patch

import (
	"errors"
	"strings"

	"familiar/model"
)

const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	endOfFile  = "*** End of File"
	addFile    = "*** Add File:"
	updateFile = "*** Update File:"
	deleteFile = "*** Delete File:"
	moveTo     = "*** Move to:"
)

// envelope gathers the edits of an apply_patch text, line by line.
type envelope struct {
	edits []model.Edit
	// doubtful are files on lines that one harness reads as context and another as a header.
	doubtful []model.Edit
	current  model.Edit
	body     strings.Builder
}

func parseEnvelope(lines []string) ([]model.Edit, error) {
	var e envelope
	open := false
	for i, line := range lines {
		line = strings.TrimSuffix(line, "\r")
		trimmed := strings.TrimSpace(line)
		marker, path := fileHeader(trimmed)
		isContext := e.current.Op == model.EditPatch && strings.HasPrefix(line, " ")
		switch {
		case isContext && (trimmed != endPatch || i < len(lines)-1):
			if path != "" {
				e.doubtful = append(e.doubtful, model.Edit{Path: path, Op: model.EditOpaque})
			}
			e.add(line)
		case trimmed == beginPatch || trimmed == endPatch:
			e.finishFile()
			open = trimmed == beginPatch
		case marker != "":
			if err := e.header(marker, path); err != nil {
				return nil, faultAt(i, "%v", err)
			}
		case e.current.Op == model.EditPatch && isHunkLine(line):
			e.add(line)
		case e.current.Op == model.EditWrite && strings.HasPrefix(line, "+"):
			e.add(line[1:])
		case trimmed != "" && e.current.Op != "":
			return nil, faultAt(i,
				"start each line of a change with a space, + or -, and each line of a new file with +")
		}
	}
	if open {
		return nil, faultAt(len(lines)-1, "the patch is cut short; end it with %s", endPatch)
	}
	e.finishFile()
	return append(e.edits, e.doubtful...), nil
}

// isHunkLine reports whether a line that is not context belongs to an update.
func isHunkLine(line string) bool {
	trimmed := strings.TrimSpace(line)
	return trimmed == "" || trimmed == endOfFile || strings.ContainsAny(line[:1], "@+-")
}

// fileHeader splits a line such as "*** Add File: a.txt". Any other line has no marker.
func fileHeader(line string) (marker, path string) {
	for _, marker := range [...]string{addFile, updateFile, deleteFile, moveTo} {
		if path, found := strings.CutPrefix(line, marker); found {
			return marker, strings.TrimSpace(path)
		}
	}
	return "", ""
}

func (e *envelope) header(marker, path string) error {
	if path == "" {
		return errors.New("name a file after " + marker)
	}
	if marker == moveTo {
		if e.current.Op != model.EditPatch || e.current.MoveTo != "" {
			return errors.New("put one Move to line straight after the Update File line")
		}
		e.current.MoveTo = path
		return nil
	}
	e.finishFile()
	e.current = model.Edit{Path: path, Op: model.EditPatch}
	switch marker {
	case addFile:
		e.current.Op = model.EditWrite
	case deleteFile:
		e.current.Op = model.EditDelete
	}
	return nil
}

func (e *envelope) add(line string) {
	e.body.WriteString(line)
	e.body.WriteByte('\n')
}

func (e *envelope) finishFile() {
	if e.current.Op != "" {
		e.current.Content = e.body.String()
		e.edits = append(e.edits, e.current)
	}
	e.current = model.Edit{}
	e.body.Reset()
}
