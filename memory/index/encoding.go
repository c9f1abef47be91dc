package index

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"

	"familiar/memory/survey"
)

var errDamaged = errors.New("the search index is damaged")

// sealed adds a checksum, since SQLite does not notice damage inside a value.
// It covers the row's id too, so that no row can stand in for another.
func sealed(id int64, content []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(content), checksum(id, content))
}

func unsealed(id int64, row []byte) ([]byte, error) {
	end := len(row) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(row[end:]) != checksum(id, row[:end]) {
		return nil, errDamaged
	}
	return row[:end], nil
}

func checksum(id int64, content []byte) uint32 {
	return crc32.Update(uint32(id)^uint32(id>>32), crc32.IEEETable, content)
}

// reader takes values from the front of bytes that this build wrote, and whose checksum held.
type reader []byte

func (r *reader) number() uint64 {
	value, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return value
}

func (r *reader) take(count int) []byte {
	taken := (*r)[:count]
	*r = (*r)[count:]
	return taken
}

func (r *reader) bytes() []byte { return r.take(int(r.number())) }

func appendBytes[T string | []byte](to []byte, value T) []byte {
	return append(binary.AppendUvarint(to, uint64(len(value))), value...)
}

// head encodes what is read of every segment at every start: its runs, and where its words are.
func (s *Segment) head() []byte {
	head := binary.AppendUvarint(nil, uint64(len(s.Runs)))
	for _, run := range s.Runs {
		head = binary.LittleEndian.AppendUint64(head, uint64(run.Stamp))
		flags := int32(run.Kind) << 1
		if run.Warns {
			flags |= 1
		}
		for _, number := range []int32{run.End - run.Start, run.Offset, run.Words, int32(run.Day), flags} {
			head = binary.AppendUvarint(head, uint64(number))
		}
	}
	head = binary.AppendUvarint(head, uint64(len(s.firstKeys)))
	for _, word := range s.firstKeys {
		head = appendBytes(head, word)
	}
	return head
}

func decodeHead(r reader) *Segment {
	s := &Segment{Runs: make([]Run, r.number()), pages: map[int][]byte{}}
	start := int32(0)
	for i := range s.Runs {
		run := &s.Runs[i]
		run.Stamp = survey.Stamp(binary.LittleEndian.Uint64(r.take(8)))
		run.Start = start
		start += int32(r.number())
		run.End = start
		run.Offset = int32(r.number())
		run.Words = int32(r.number())
		run.Day = Day(r.number())
		flags := r.number()
		run.Kind = Kind(flags >> 1)
		run.Warns = flags&1 != 0
	}
	s.firstKeys = make([]string, r.number())
	for i := range s.firstKeys {
		s.firstKeys[i] = string(r.bytes())
	}
	return s
}
