package redact

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/model/mdscan"
)

// A key that is pasted alone is this long. Shorter runs are ids, and longer ones are data.
const (
	shortestPasted = 32
	longestPasted  = 200
)

// pastedKey finds a long random key that has a line to itself, but for a bullet, a time or a speaker.
func pastedKey(line string) Span {
	end := len(strings.TrimRight(line, " \t\r\n`\"'*."))
	start := end
	for start > 0 && (isBase64(line[start-1]) || isKeyByte(line[start-1]) || line[start-1] == '.') {
		start--
	}
	value := line[start:end]
	if len(value) < shortestPasted || len(value) > longestPasted || !onlyOpensLine(line[:start]) {
		return Span{}
	}
	// "name=value" and a path are not one key.
	isOneValue := !strings.Contains(strings.TrimRight(value, "="), "=") && strings.Count(value, "/")*8 < len(value)
	// Databases make ids of up to forty small letters and digits.
	mayBeID := len(value) <= 40 && (value == strings.ToLower(value) || value == strings.ToUpper(value))
	isFileOrHost := strings.Contains(value, ".") && slices.ContainsFunc(strings.Split(value, "."), isShort)
	if !isOneValue || isFileOrHost || mayBeID || !isRandomKey(value) || isPlaceholder(value) || isPublicCode(value) {
		return Span{}
	}
	return Span{start, end}
}

func isShort(part string) bool { return len(part) < 6 }

// onlyOpensLine reports whether the start of a line says nothing about what follows.
func onlyOpensLine(lead string) bool {
	if at := strings.LastIndex(lead, "] "); at >= 0 && strings.Contains(lead[:at], "[") { // a chat's envelope
		before, _, _ := strings.Cut(lead, "[")
		lead = before + lead[at+1:]
	}
	said := strings.TrimFunc(lead, func(r rune) bool { return !unicode.IsLetter(r) })
	isSpeaker := slices.Contains([]string{"user", "assistant", "human"}, strings.ToLower(said))
	isApart := lead == "" || strings.IndexByte(" \t`\"'*>", lead[len(lead)-1]) >= 0 || lead == mdscan.ByteOrderMark
	return (said == "" || isSpeaker) && isApart
}

// isRandomKey is a stricter looksRandom, for a value that no label vouches for. Over its whole
// length it must change between small letters, capitals and digits about as often as chance would.
func isRandomKey(value string) bool {
	const small, capital, digit = 1, 2, 4
	var length, changes, seen, previous int
	for i := range len(value) {
		class := small
		switch c := value[i]; {
		case !isAlnum(c):
			previous = 0
			continue
		case isDigit(c):
			class = digit
		case isUpper(c):
			class = capital
		}
		if previous != 0 && class != previous {
			changes++
		}
		length++
		seen |= class
		previous = class
	}
	if seen == small|capital|digit {
		return changes*100 >= length*42 // chance gives 62 in 100, and a name in camel case about 35
	}
	return seen&digit != 0 && length == len(value) && changes*100 >= length*25
}

// isPublicCode is true of the random-looking values that open nothing: hashes, ids, addresses and encoded text.
func isPublicCode(value string) bool {
	const base64Line = 76
	length := len(value)
	isBase58 := runEnd(value, 0, isAlnum) == length && !strings.ContainsAny(value, "0OIl")
	switch {
	case isHex(strings.TrimPrefix(value, "0x")):
		return slices.Contains([]int{32, 40, 56, 64, 96, 128}, len(strings.TrimPrefix(value, "0x")))
	case isBase58 && slices.Contains([]int{34, 43, 44, 46}, length): // a wallet's address, or a file's on IPFS
		return true
	case value[0] == '1' && (length == 33 || length == 44): // a file on Google Drive
		return true
	case length == base64Line:
		return true
	}
	hasIDPrefix := slices.ContainsFunc([]string{
		"call_", "toolu_", "msg_", "req_", "resp_", "ses_", "run_", "thread_", "asst_", "file-", "chatcmpl-",
		"sha256-", "sha384-", "sha512-", "bc1", "bafy", "npub1", "age1", "AAAA",
	}, func(prefix string) bool { return strings.HasPrefix(value, prefix) })
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	return hasIDPrefix || err == nil && utf8.Valid(decoded)
}
