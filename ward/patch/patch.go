package patch

import (
	"errors"
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/mdscan"
)

// Parse returns an edit for every file that an apply_patch envelope or a unified diff names.
func Parse(text string) ([]model.Edit, error) {
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, mdscan.ByteOrderMark), "\n"), "\n")
	parse := parseUnified
	for _, line := range lines {
		if strings.TrimSpace(line) == beginPatch {
			parse = parseEnvelope
			break
		}
		if strings.HasPrefix(line, "@@") {
			break
		}
	}
	edits, err := parse(lines)
	if err == nil && len(edits) == 0 {
		err = errors.New("the patch names no file; give a unified diff or a *** Begin Patch envelope")
	}
	return edits, err
}

// Apply returns the file's content after the edit. Nil means no file. A move is left to the caller.
func Apply(before []byte, e model.Edit) ([]byte, error) {
	after, err := apply(before, e)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Path, err)
	}
	return after, nil
}

var errNoFile = errors.New("there is no such file; create it instead")

func apply(before []byte, e model.Edit) ([]byte, error) {
	switch e.Op {
	case model.EditWrite:
		return content(e.Content), nil
	case model.EditDelete:
		if before == nil {
			return nil, errors.New("there is no such file to delete")
		}
		return nil, nil
	case model.EditReplace:
		return replaceAll(before, e.Replacements)
	case model.EditPatch, model.EditDiff:
		if before == nil {
			return nil, errNoFile
		}
		hunks, err := parseHunks(e.Content, e.Op)
		if err != nil {
			return nil, err
		}
		return applyHunks(string(before), hunks)
	}
	return nil, errors.New("the tool call does not spell out the change; write the whole new content instead")
}

// content is never nil, since an empty file is still a file.
func content(text string) []byte { return append([]byte{}, text...) }

func replaceAll(before []byte, replacements []model.Replacement) ([]byte, error) {
	text := string(before)
	exists := before != nil
	for _, r := range replacements {
		switch {
		case r.Old == "" && text == "":
			text = r.New
			exists = true
			continue
		case !exists:
			return nil, errNoFile
		case r.Old == "":
			return nil, errors.New("the text to replace is empty; quote some of the file")
		}
		// Tools show the agent a CRLF file with plain line ends, and convert its edit.
		if lineEnd(text) == "\r\n" && !onlyAsWritten(text, r.Old) {
			r.Old = withCRLF(r.Old)
			r.New = withCRLF(r.New)
		}
		count := strings.Count(text, r.Old)
		switch {
		case count == 0:
			return nil, errors.New("the text to replace is not there; read the file again")
		case count > 1 && !r.All:
			return nil, fmt.Errorf("the text to replace is there %d times; quote more of the file", count)
		case len(text)+count*(len(r.New)-len(r.Old)) > model.MaxDocumentBytes:
			return nil, &model.TooLargeError{What: "the result", Limit: model.MaxDocumentBytes}
		}
		text = strings.ReplaceAll(text, r.Old, r.New)
	}
	if !exists {
		return nil, errNoFile
	}
	return content(text), nil
}

// onlyAsWritten reports whether a file of mixed line ends has the old text, but not with CRLF.
func onlyAsWritten(text, old string) bool {
	return !strings.Contains(text, withCRLF(old)) && strings.Contains(text, old)
}

func withCRLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}

// lineEnd is how the text's first line ends.
func lineEnd(text string) string {
	if first, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// faultAt places an error on the line of the patch with this index.
func faultAt(index int, format string, args ...any) error {
	return fmt.Errorf("line %d of the patch: %s", index+1, fmt.Sprintf(format, args...))
}
