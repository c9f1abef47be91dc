package language

import "math/bits"

const signatureBits = 512

// signature is a set of hashes in one cache line. It rules out most pairs of texts without comparing them.
type signature [signatureBits / 64]uint64

func bitOf(gram uint32) uint16 { return uint16(gram * 0x9E3779B1 >> 23) }

func (s *signature) add(bit uint16) { s[bit%signatureBits/64] |= 1 << (bit % 64) }

// distance is at most the number of members that only one of two sets has.
func (s *signature) distance(other *signature) (count int) {
	for i := range s {
		count += bits.OnesCount64(s[i] ^ other[i])
	}
	return count
}
