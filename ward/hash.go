package ward

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"

	"lukechampine.com/blake3"
)

const leafTag = "coven-threads:leaf:v1"

// Hash returns the RFC's ward_hash: the root of a BLAKE3 Merkle tree with a leaf for
// each protected path. The writer is whole, as in "principal:mara". Nil content counts as empty.
func Hash(writer string, manifest [16]byte, protected map[string][]byte) string {
	var level [][]byte
	for _, path := range slices.Sorted(maps.Keys(protected)) {
		payload := thread(path, writer, manifest, protected[path])
		level = append(level, digest([]byte(leafTag), frame(payload)))
	}
	if len(level) == 0 {
		return hex.EncodeToString(digest([]byte("coven-threads:empty:v1")))
	}
	for len(level) > 1 {
		var above [][]byte
		for pair := range slices.Chunk(level, 2) {
			if len(pair) == 1 {
				above = append(above, pair[0])
			} else {
				above = append(above, digest([]byte("coven-threads:node:v1"), pair[0], pair[1]))
			}
		}
		level = above
	}
	return hex.EncodeToString(level[0])
}

// thread returns the payload of one leaf. Its tags and their order are fixed by the format.
func thread(path, writer string, manifest [16]byte, content []byte) []byte {
	baseline := digest([]byte(leafTag+"manifest-entry\n"+path+"\x00"), content)
	contract := digest([]byte("coven-threads:serialization-contract:v0.1.0"))
	strands := [][]byte{
		frame([]byte("content-hash"), []byte("blake3"), digest(content)),
		frame([]byte("manifest-entry"), manifest[:], baseline),
		frame([]byte("serialization-marker"), []byte("0.1.0"), contract),
	}
	slices.SortFunc(strands, bytes.Compare)
	// Each of the two lists of three fields starts with its length.
	three := binary.BigEndian.AppendUint64(nil, 3)
	return slices.Concat(
		frame([]byte("thread:v2"), []byte(path), []byte(writer)),
		frame(three, []byte("forced"), []byte("mutation"), []byte("serialization")),
		frame(frame([]byte("holds"))),
		frame(three), frame(strands...),
	)
}

// frame puts each field after its length.
func frame(fields ...[]byte) []byte {
	var framed []byte
	for _, field := range fields {
		framed = append(binary.BigEndian.AppendUint64(framed, uint64(len(field))), field...)
	}
	return framed
}

func digest(parts ...[]byte) []byte {
	h := blake3.New(32, nil)
	for _, part := range parts {
		_, _ = h.Write(part)
	}
	return h.Sum(nil)
}
