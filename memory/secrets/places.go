package secrets

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"

	"familiar/memory/survey"
	"familiar/model"
	"familiar/model/redact"
)

// places says where each file that was read holds a secret, which for most is nowhere.
// It is what the cache keeps: no value, and no hash of one that guesses could be tried against.
type places map[survey.Stamp][]redact.Span

// of returns the places of these files alone.
func (p places) of(files []survey.File) places {
	kept := make(places, len(files))
	for _, file := range files {
		if spans, seen := p[file.Stamp]; seen {
			kept[file.Stamp] = spans
		}
	}
	return kept
}

// On disk it is records of one size, then their checksum. A file with no secret has one empty record.
const placeBytes = 8 + 4 + 2

// loadPlaces takes a cache that is missing or damaged for an empty one.
func loadPlaces(file string) places {
	order := binary.LittleEndian
	content, _ := model.ReadFile(file, 4*model.MaxDocumentBytes)
	end := len(content) - crc32.Size
	if end < 0 || end%placeBytes != 0 || order.Uint32(content[end:]) != crc32.ChecksumIEEE(content[:end]) {
		return places{}
	}
	loaded := make(places, end/placeBytes)
	for at := 0; at < end; at += placeBytes {
		stamp := survey.Stamp(order.Uint64(content[at:]))
		start := int(order.Uint32(content[at+8:]))
		if length := int(order.Uint16(content[at+12:])); length > 0 {
			loaded[stamp] = append(loaded[stamp], redact.Span{Start: start, End: start + length})
		} else {
			loaded[stamp] = nil
		}
	}
	return loaded
}

// save does nothing where there is no state folder, or no room: the cache only spares time.
func (p places) save(file string) {
	if file == "" {
		return
	}
	order := binary.LittleEndian
	content := make([]byte, 0, len(p)*placeBytes+crc32.Size)
	for stamp, spans := range p {
		if len(spans) == 0 {
			spans = []redact.Span{{}}
		}
		for _, span := range spans {
			content = order.AppendUint64(content, uint64(stamp))
			content = order.AppendUint32(content, uint32(span.Start))
			content = order.AppendUint16(content, uint16(span.End-span.Start))
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*")
	if err != nil {
		return
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(order.AppendUint32(content, crc32.ChecksumIEEE(content)))
	if draft.Close() == nil && err == nil {
		_ = os.Rename(draft.Name(), file)
	}
}
