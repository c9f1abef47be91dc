package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// passwordMarks are what people put in a password, and seldom inside a word.
const passwordMarks = "!@#$%^&"

// candidate is a word that may be a label's value.
type candidate struct {
	value string
	end   int
	tie   tie
	// last means that its line, or its cell, has no more words.
	quoted, last bool
	// assigned means that a colon or an equals sign leads to it; afterName, that "name /" does.
	assigned, afterName bool
}

func candidateAt(line string, start int) candidate {
	c := candidate{quoted: start > 0 && strings.IndexByte("\"'`", line[start-1]) >= 0}
	inValue := func(b byte) bool { return isValueByte(b) && (c.quoted || b != ';' && b != ',' && b != '|') }
	end := runEnd(line[:min(len(line), start+maxSample)], start, inValue)
	c.value = line[start:end]
	if amp := strings.IndexByte(c.value, '&'); amp > 0 && strings.Contains(c.value[amp:], "=") {
		c.value = c.value[:amp]
	}
	// A word before a colon or an equals sign is another label.
	name := runEnd(c.value, 0, func(b byte) bool { return isKeyByte(b) && !isDigit(b) })
	assigns := name >= 3 && strings.HasPrefix(c.value[name:], "=") && strings.Trim(c.value[name:], "=") != ""
	if assigns || strings.HasSuffix(strings.TrimRight(c.value, "*"), ":") {
		return candidate{end: end}
	}
	if len(c.value) < maxSample {
		c.value = strings.TrimRight(c.value, ".)]}*?")
	}
	c.end = start + len(c.value)
	rest := strings.TrimLeft(line[c.end:min(len(line), c.end+reach)], " \t\r\n\"'`*.,")
	c.last = rest == "" || rest[0] == '|'
	c.quoted = c.quoted && c.end < len(line) && strings.IndexByte("\"'`\\", line[c.end]) >= 0
	return c
}

// fits reports whether the candidate looks enough like a secret of the label's kind, given how they are tied.
func (c candidate) fits(l label) bool {
	if len(c.value) < shortestValue || isPlaceholder(c.value) || isStockPassword(c.value) || isPublicName(c.value) {
		return false
	}
	switch l.kind {
	case labelPassword:
		return c.fitsPassword(l.terse)
	case labelLogin:
		return c.afterName && isMadeUp(c.value)
	case labelCredentials:
		return c.afterName && isMadeUp(c.value) || c.tie != tieLoose && (c.fitsToken() || isStrong(c.value))
	}
	if l.explicit && c.fitsWeakKey(l.worded) {
		return true
	}
	return c.fitsToken() && (!l.terse || len(c.value) >= 20 && !isUUID(c.value))
}

func (c candidate) fitsToken() bool {
	if !isMachineMade(c.value) || isReference(c.value, c.quoted) {
		return false
	}
	if c.tie == tieDirect {
		return len(c.value) >= 12
	}
	// Commits and ids stand in sentences about keys as often as keys do.
	isCommit := len(c.value) == 40 && isHex(c.value)
	return c.tie == tieLinked && len(c.value) >= 16 || len(c.value) >= 20 && !isUUID(c.value) && !isCommit
}

// fitsWeakKey reports whether all of an explicit label's value is something that a person made up.
func (c candidate) fitsWeakKey(worded bool) bool {
	isWholeValue := c.tie == tieDirect && (c.quoted || c.assigned && c.last)
	isVariable := strings.Contains(c.value, "_") && c.value == strings.ToUpper(c.value)
	if !isWholeValue || isVariable || isReference(c.value, c.quoted) {
		return false
	}
	if isMadeUp(c.value) && len(c.value) >= 8 {
		return true
	}
	if !worded || len(c.value) < 6 || runEnd(c.value, 0, isKeyByte) < len(c.value) {
		return false
	}
	parts := strings.FieldsFunc(strings.ToLower(c.value), func(r rune) bool { return r == '-' || r == '_' })
	if len(parts) <= 1 {
		return isNumber(c.value) || isMadeUp(c.value) || isLoneWord(c.value)
	}
	// Words that are joined, as in "dev-secret-key", unless they are a remark, a date or a name in code.
	isCode := strings.Contains(c.value, "_") && !c.quoted
	isRemark := slices.Contains([]string{"not", "in", "from"}, parts[0]) || strings.HasSuffix(c.value, "ed") ||
		slices.ContainsFunc(parts, isPointer)
	return !isCode && !isRemark && !isNumber(parts[0])
}

// isPointer is true of a word that says where a secret is kept.
func isPointer(word string) bool {
	return slices.Contains([]string{"see", "ask", "stored", "vault", "same"}, word)
}

func (c candidate) fitsPassword(terse bool) bool {
	switch {
	case isReference(c.value, c.quoted):
		return false
	case isNumber(c.value):
		return c.tie == tieDirect && (c.last || len(c.value) >= 6) || c.tie == tieLinked && c.last && len(c.value) >= 6
	case c.tie == tieLoose:
		return isStrong(c.value) || c.afterName && isMadeUp(c.value)
	case isMadeUp(c.value), c.last && isPassphrase(c.value) && !strings.ContainsAny(c.value, "0123456789"):
		return true
	}
	return c.tie == tieDirect && !terse && (c.quoted || c.assigned && c.last) &&
		isLoneWord(strings.TrimRight(c.value, passwordMarks))
}

// isMadeUp reports whether a value looks like a password, and not like a word, a time or a version.
func isMadeUp(value string) bool {
	if len(value) < 6 || !strings.ContainsFunc(value, isLatinLetter) {
		return false
	}
	if looksRandom(value) || strings.ContainsAny(value[1:len(value)-1], passwordMarks) || isJumbled(value) {
		return true
	}
	parts := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune("-_./:", r) })
	isTerm := slices.ContainsFunc(parts, func(part string) bool {
		return slices.Contains([]string{
			"sha", "md", "aes", "rsa", "ed", "base", "utf", "argon", "pbkdf", "oauth", "python", "wpa", "v",
		}, part[:runEnd(part, 0, func(c byte) bool { return !isDigit(c) })])
	})
	// A measure such as "30days" starts with its number.
	isMeasure := isDigit(value[0]) && runEnd(value, 0, isDigit) <= 3 && value == strings.ToLower(value)
	return strings.ContainsAny(value, "0123456789") && !isTerm && !isMeasure && !strings.ContainsAny(value, "./:=")
}

func isLatinLetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

// isStrong reports whether a value could be little else than a password.
func isStrong(value string) bool {
	mixedCase := value != strings.ToLower(value) && value != strings.ToUpper(value)
	return len(value) >= 8 && mixedCase && isMadeUp(value) && strings.ContainsAny(value, "0123456789") &&
		(looksRandom(value) || strings.ContainsAny(value, passwordMarks))
}

// isJumbled reports whether a value is letters that spell no word.
func isJumbled(value string) bool {
	return len(value) >= 12 && runEnd(value, 0, isAlnum) == len(value) && !isNumber(value) && isGibberish(value)
}

// isMachineMade reports whether a value is a random key, and not a name with a random part.
func isMachineMade(value string) bool {
	if strings.ContainsAny(value, "@([<") || strings.Count(value, ":") > 1 {
		return false
	}
	return looksRandom(value) || isUUID(value) || len(value) >= 16 && isJumbled(value) ||
		len(value) >= 20 && looksRandom(strings.NewReplacer("-", "", "_", "").Replace(value)) && hasNoWords(value)
}

// hasNoWords reports whether no part of a value could be a word or a date.
func hasNoWords(value string) bool {
	parts := strings.FieldsFunc(value, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	return !slices.ContainsFunc(parts, func(part string) bool {
		isWord := !strings.ContainsAny(part, "0123456789") && part[1:] == strings.ToLower(part[1:])
		return len(part) >= 4 && (isWord || isNumber(part) && strings.HasPrefix(part, "20"))
	})
}

// isLoneWord reports whether a word that is all of a password's value is the password, and not a remark on it.
func isLoneWord(value string) bool {
	lower := strings.ToLower(value)
	if len(value) < 6 || runEnd(value, 0, isAlnum) < len(value) || value[1:] != lower[1:] {
		return false
	}
	remarks := []string{
		"ed", "ing", "able", "word", "ado", "ada", "ido", "ida", "iert", "optional", "string",
		"unknown", "hidden", "correct", "valid", "vault",
		"keychain", "bitwarden", "lastpass", "keepass", "manager", "default", "secret", "forgotten",
		"present", "active", "absent", "random", "number", "boolean", "prompt", "always",
		"success", "failure", "erforderlich", "unbekannt", "requis", "pendente",
	}
	return !slices.ContainsFunc(remarks, func(end string) bool { return strings.HasSuffix(lower, end) })
}

// isPublicName reports whether a value is a mail address, a file, a variable or an account on a public chain.
func isPublicName(value string) bool {
	if dot := strings.LastIndexByte(value, '.'); dot > 0 {
		ending := value[dot+1:]
		if len(ending) >= 2 && len(ending) <= 5 && runEnd(ending, 0, isLower) == len(ending) {
			return true
		}
	}
	_, host, _ := strings.Cut(value, "@")
	return value[0] == '@' || strings.Count(host, ".") >= 2 || isChainAddress(value)
}

func isChainAddress(value string) bool {
	return len(value) == 42 && strings.HasPrefix(value, "0x") && isHex(value[2:])
}

func isUUID(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && isHex(strings.ReplaceAll(value, "-", ""))
}

func isHex(value string) bool    { return strings.Trim(value, "0123456789abcdefABCDEF") == "" }
func isNumber(value string) bool { return runEnd(value, 0, isDigit) == len(value) }
