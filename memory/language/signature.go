package language

import "math/bits"

const signatureBits = 512

// Signature is a set of hashes in one cache line. It rules out most texts without reading them.
type Signature [signatureBits / 64]uint64

// Probe is the bits that a text's signature must have for the text to hold some part.
type Probe []uint16

func bitOf(gram uint32) uint16 { return uint16(gram * 0x9E3779B1 >> 23) }

func (s *Signature) add(bit uint16) { s[bit%signatureBits/64] |= 1 << (bit % 64) }

// Sign returns the signature of each two and three bytes in a row.
func Sign(folded string) (s Signature) {
	var last uint32
	for i := range len(folded) {
		last = last<<8 | uint32(folded[i])
		s.add(bitOf(last & 0xFFFF))
		s.add(bitOf(last & 0xFFFFFF))
	}
	return s
}

// ProbeFor lists the triples first, since they are the rarer.
func ProbeFor(part string) (p Probe) {
	for _, width := range []int{3, 2} {
		for i := 0; i+width <= len(part); i++ {
			var gram uint32
			for _, c := range []byte(part[i : i+width]) {
				gram = gram<<8 | uint32(c)
			}
			p = append(p, bitOf(gram))
		}
	}
	return p
}

// MayHold is false only if the text cannot hold the part that the probe was made for.
func (s *Signature) MayHold(p Probe) bool {
	for _, bit := range p {
		if s[bit%signatureBits/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return true
}

// distance is at most the number of members that only one of two sets has.
func (s *Signature) distance(other *Signature) (count int) {
	for i := range s {
		count += bits.OnesCount64(s[i] ^ other[i])
	}
	return count
}
