package logs

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/model"
	"familiar/model/mdscan"
)

// headBytes is enough of a log to fill any screen.
const headBytes = 32 << 10

// ReadHead is [Read] for the first screen: of a large file it returns the
// first entries only, with the ids that they have in the whole, and sets Partial.
func ReadHead(workspace, file string) (Log, error) {
	if original, _ := OriginalOf(file); original != "" || model.IsHistory(file) {
		return Read(workspace, file)
	}
	f, err := os.OpenFile(filepath.Join(workspace, file), model.ReadFlags, 0)
	if err != nil {
		return Log{}, Unreadable(file, err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > 2*headBytes && info.Size() <= model.MaxDocumentBytes {
		head := make([]byte, headBytes)
		if _, err := io.ReadFull(f, head); err == nil {
			if log := parseHead(file, head); len(log.Entries) > 0 {
				return log, nil
			}
		}
	}
	return Read(workspace, file)
}

// parseHead leaves out whatever the rest of the file could still change.
func parseHead(file string, head []byte) Log {
	source := Text(head)
	source = source[:mdscan.LineStart(source, len(source))]
	if _, structure := mended(source); structure != source {
		return Log{}
	}
	parsed := logBlocks(source)
	if open := slices.IndexFunc(parsed, func(b blocks.Block) bool { return leftOpen(source, b) }); open >= 0 {
		source = source[:parsed[open].Start]
		parsed = parsed[:open]
	}
	log := readerFor(file, file, source, len(parsed)).readAll(parsed)
	// Only the next turn, which may be past the cut, shows where the last one ends.
	for i, e := range slices.Backward(log.Entries) {
		if e.Kind == memory.KindTurn {
			log.Entries = log.Entries[:i+1]
			break
		}
	}
	// An entry near the cut may go on past it, or be part of a story that does.
	lastSure := strings.Count(source[:max(len(source)-blocks.MaxSteps, 0)], "\n")
	log.Entries = log.Entries[:max(len(log.Entries)-1, 0)]
	log.Entries = slices.DeleteFunc(log.Entries, func(e memory.Entry) bool { return e.EndLine > lastSure })
	log.Folds = slices.DeleteFunc(log.Folds, func(f memory.Fold) bool { return f.EndLine > lastSure })
	log.Partial = true
	return log
}

// leftOpen is true of a block that stopped without its closing line.
func leftOpen(source string, b blocks.Block) bool {
	raw := source[b.Start:b.End]
	last := raw[mdscan.LineStart(raw, len(raw)):]
	switch b.Kind {
	case blocks.Machine:
		return !blocks.IsMachineMarker(last, ":end -->")
	case blocks.Code:
		fence := mdscan.FenceOf(mdscan.FirstLine(raw))
		return fence != "" && (last == raw || !mdscan.ClosesFence(last, fence))
	case blocks.Turn:
		return strings.Count(raw, "```")%2 == 1 || strings.Count(raw, "~~~")%2 == 1
	}
	return false
}
