package redact

import "strings"

// appendGlued appends each value that follows its label with no space between, as in "apikeyX7f…".
func appendGlued(spans []Span, line string, offset int) []Span {
	const shortestWord = len("key") + 8
	for i := 0; i < len(line); i++ {
		end := runEnd(line, i, func(c byte) bool { return isWordByte(c) || isKeyByte(c) })
		// In an address or a path, such a word is the name of a page.
		if end-i >= shortestWord && (i == 0 || line[i-1] != '/') {
			if start := gluedValue(line[i:end]); start > 0 {
				end = withDottedParts(line, end)
				spans = append(spans, Span{offset + i + start, offset + end})
			}
		}
		i = end
	}
	return spans
}

// gluedValue returns where the value starts in a word that opens with a label, or zero.
func gluedValue(word string) int {
	const longestName, shortestKey = 32, 16
	firstDigit := strings.IndexAny(word, "0123456789")
	if firstDigit < 0 {
		return 0
	}
	for cut := min(firstDigit, longestName); cut >= len("key"); cut-- {
		name := word[:cut]
		found := labelOfWord(name, len(name)-len(lastWord(name)), len(name))
		// An "s" after the label is the value's, as in "keysk-…".
		if !isWordByte(name[cut-1]) || name[cut-1] == 's' || found.kind != labelToken && found.kind != labelPassword {
			continue
		}
		value := strings.TrimLeft(word[cut:], "-_")
		if len(value) < 8 || runEnd(value, 0, isKeyByte) < len(value) || isPlaceholder(value) {
			continue
		}
		sample := value[:min(len(value), maxSample)]
		isKnownShape := providerKey(value, 0, runEnd(value, 0, isAlnum)).End > 0
		isKey := len(value) >= shortestKey && looksRandom(sample) && isRandomKey(sample)
		isPassword := found.kind == labelPassword && !found.terse && isStrong(sample) && isRandomKey(sample)
		if isKnownShape || isKey || isPassword {
			return len(word) - len(value)
		}
	}
	return 0
}

// withDottedParts returns where a key that stops at end really ends, since some go on after a dot.
func withDottedParts(line string, end int) int {
	const shortestPart = 8
	for strings.HasPrefix(line[end:], ".") {
		next := runEnd(line, end+1, isKeyByte)
		if next-end <= shortestPart {
			break
		}
		end = next
	}
	return end
}
