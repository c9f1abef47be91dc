package redact

import (
	"slices"
	"strings"
)

// maxSample is how much of a value is weighed, which keeps the scan linear.
const maxSample = 128

// labelKind is what a label says its value is.
type labelKind int

const (
	labelNone labelKind = iota
	// labelToken is for machine-made values, which are long and random.
	labelToken
	// labelPassword is for values that a person may have made up.
	labelPassword
	// labelCertain is for a place where nothing but a password can stand, however short or plain.
	labelCertain
	// labelLogin is for a name, which "/" and a password may follow.
	labelLogin
	// labelCredentials is for any of these.
	labelCredentials
)

// kindOfLabel reads the label that ends the text, as in DB_PASSWORD, apiKey or "API key".
func kindOfLabel(text string) labelKind {
	if text == "" {
		return labelNone
	}
	ends := func(suffixes ...string) bool {
		for _, s := range suffixes {
			if len(text) >= len(s) && strings.EqualFold(text[len(text)-len(s):], s) {
				return true
			}
		}
		return false
	}
	last := text[len(text)-1]
	if last >= 0x80 {
		switch {
		case ends("密码", "密碼", "パスワード", "пароль", "비밀번호"):
			return labelPassword
		case ends("密钥", "令牌", "токен"):
			return labelToken
		}
		return labelNone
	}
	switch last | 0x20 {
	case 'd', 'e', 's':
		if ends("password", "passwd", "passphrase", "passcode", "_pass", "_pwd") {
			return labelPassword
		}
	case 'n', 't':
		if ends("token", "secret") && !ends("pagetoken", "page_token", "nexttoken", "next_token") {
			return labelToken
		}
	case 'y':
		if ends("key") {
			text = strings.TrimRight(text[:len(text)-3], "_- ")
			if ends("api", "secret", "access", "private", "auth", "signing", "encryption",
				"master", "account", "license") {
				return labelToken
			}
		}
	}
	return labelNone
}

// labelled finds the value after the separator text[sep:from], if the label before it names a credential.
func labelled(text string, floor, sep, from int) Span {
	label := strings.TrimRight(text[max(floor, sep-32):sep], " \t\"'`*\\]")
	kind := kindOfLabel(label)
	if kind == labelNone || text[sep] == '=' && strings.HasPrefix(text[from:], "=") {
		return Span{}
	}
	return valueAt(text, from, kind)
}

// afterWord finds a value that follows a space: "Bearer x", "--password x", "the token is x".
func afterWord(text string, floor, start, end int) Span {
	before := text[max(floor, start-32):start]
	switch text[start:end] {
	case "Bearer", "bearer", "BEARER":
		return valueAt(text, end, labelToken)
	case "Basic", "basic", "token", "Token", "Bot":
		if strings.HasSuffix(strings.TrimRight(before, ` "':`), "uthorization") {
			return valueAt(text, end, labelToken)
		}
	case "is", "was", "to":
		if kind := kindOfLabel(strings.TrimSuffix(before, " ")); kind != labelNone {
			return valueAt(text, end, kind)
		}
	}
	if strings.HasSuffix(before, "-") {
		if span := afterLoginFlag(text, floor, start, end); span.End > 0 {
			return span
		}
		isLongFlag := strings.HasPrefix(before[strings.LastIndexByte(before, ' ')+1:], "--")
		if kind := kindOfLabel(text[max(floor, start-32):end]); kind != labelNone && isLongFlag {
			return valueAt(text, end, kind)
		}
	}
	return Span{}
}

// afterLoginFlag finds the password in `curl -u name:x` and `sshpass -p x`.
func afterLoginFlag(text string, floor, start, end int) Span {
	switch text[start:end] {
	case "u", "user":
		name := runEnd(text[:min(len(text), end+maxSample)], end+1, func(c byte) bool { return c > ' ' && c != ':' })
		if strings.HasPrefix(text[name:], ":") && !strings.HasPrefix(text[name:], ": ") &&
			strings.Contains(text[max(floor, start-2*maxSample):start], "curl ") {
			return valueAt(text, name+1, labelPassword)
		}
	case "p":
		if strings.HasSuffix(text[floor:start], "sshpass -") {
			return valueAt(text, end, labelCertain)
		}
	}
	return Span{}
}

// afterMySQLFlag finds the password in `mysql -px`, where text[i] is the dash.
func afterMySQLFlag(text string, floor, i int) Span {
	line := text[max(floor, i-maxSample):i]
	if !strings.HasSuffix(line, " ") || strings.HasPrefix(text[i:], "-p ") ||
		!strings.Contains(line[strings.LastIndexAny(line, "\n;|&")+1:], "mysql") {
		return Span{}
	}
	span := valueAt(text, i+2, labelPassword)
	if strings.Contains(text[span.Start:span.End], ":") {
		// A port mapping, as in `docker run --name mysql -p3306:3306`.
		return Span{}
	}
	return span
}

// valueAt returns the value at or just after from, if it is shaped like a secret.
func valueAt(text string, from int, kind labelKind) Span {
	isFiller := func(c byte) bool { return strings.IndexByte(" \t\"'`*=>\\", c) >= 0 }
	start := runEnd(text[:min(len(text), from+16)], from, isFiller)
	quoted := start > from && strings.IndexByte("\"'`", text[start-1]) >= 0
	inValue := func(c byte) bool {
		return isValueByte(c) && (quoted || c != ';' && c != ',' && c != '|')
	}
	end := runEnd(text[:min(len(text), start+maxSample)], start, inValue)
	value := text[start:end]
	goesOn := end-start == maxSample
	if !quoted {
		// In a query string the next parameter is not part of the value.
		if amp := strings.IndexByte(value, '&'); amp >= 0 && strings.Contains(value[amp:], "=") {
			value = value[:amp]
			goesOn = false
		}
		value = strings.TrimRight(value, ".:)]}*&")
	}
	if !secretShaped(value, kind, quoted) {
		return Span{}
	}
	if goesOn {
		return Span{start, runEnd(text, end, inValue)}
	}
	return Span{start, start + len(value)}
}

func secretShaped(value string, kind labelKind, quoted bool) bool {
	shaped := looksRandom(value) || kind == labelCertain && value != "" && !isStockPassword(value)
	if kind == labelPassword && len(value) >= 6 && !shaped {
		isDate := strings.Trim(value, "0123456789-") == "" && strings.Contains(value, "-")
		shaped = !isDate && !isStockPassword(value) && (strings.ContainsAny(value, "0123456789@#%^") || isPassphrase(value))
	}
	return shaped && !isChainAddress(value) && !isPlaceholder(value) && !isReference(value, quoted)
}

// isPassphrase reports whether a value is words joined by dashes, and not a remark such as "see-the-vault-entry".
func isPassphrase(value string) bool {
	words := strings.Split(strings.ToLower(value), "-")
	return len(words) >= 4 && !slices.ContainsFunc(words, isPointer)
}

// isReference reports whether a value says where the secret is: a path, a URL or code.
func isReference(value string, quoted bool) bool {
	if strings.Contains(value, "://") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") ||
		value[0] == '~' || value[0] == '-' {
		return true
	}
	if value[0] == '/' && value == strings.ToLower(value) {
		return true
	}
	if !quoted && strings.ContainsAny(value, "([<") {
		return true
	}
	if strings.Contains(value, "_") && value == strings.ToUpper(value) {
		return !looksRandom(value)
	}
	// As in cfg.Password2 or key.pem.
	dot := strings.LastIndexByte(value, '.')
	return !quoted && dot > 0 && dot+1 < len(value) && !isDigit(value[dot+1]) &&
		!strings.ContainsAny(value, "!@#%^") && !looksRandom(value)
}

// isPlaceholder reports whether a value only stands for a secret.
func isPlaceholder(value string) bool {
	if strings.IndexByte("$<{[(%*", value[0]) >= 0 || strings.Contains(value, "${") || strings.Contains(value, "{{") {
		return true
	}
	lower := strings.ToLower(value)
	for _, mark := range [...]string{
		"xxxxx", "****", "...", "00000000", "your_", "your-", "yourpass",
		"changeme", "change_me", "change-me", "placeholder", "redacted", "_here", "-here",
	} {
		if strings.Contains(lower, mark) {
			return true
		}
	}
	for _, start := range [...]string{"example", "dummy", "fake", "sample"} {
		if strings.HasPrefix(lower, start) {
			return true
		}
	}
	return false
}

// isStockPassword reports whether a password is one that documentation and local databases use.
func isStockPassword(value string) bool {
	switch strings.ToLower(value) {
	case "password", "passwd", "pass", "pwd", "secret", "token", "test", "postgres",
		"root", "admin", "guest", "dev", "mypassword", "x-oauth-basic", "1password":
		return true
	}
	return false
}

// looksRandom tells a machine-made value from words joined by dashes or written
// in camel case: somewhere it keeps changing between letters, capitals and digits.
func looksRandom(value string) bool {
	for i := 0; i < len(value); i++ {
		end := runEnd(value, i, isAlnum)
		if end-i >= 8 && runLooksRandom(value[i:end]) {
			return true
		}
		i = end
	}
	return false
}

// runLooksRandom weighs eight or more letters and digits in a row.
func runLooksRandom(run string) bool {
	var digits, digitEdges, capitalEdges int
	for i := range len(run) {
		if isDigit(run[i]) {
			digits++
		}
		switch {
		case i == 0:
		case isDigit(run[i]) != isDigit(run[i-1]):
			digitEdges++
		case isUpper(run[i]) && !isUpper(run[i-1]):
			capitalEdges++
		}
	}
	hasLetters := digits < len(run)
	return digitEdges >= 3 || hasLetters && digits >= 6 ||
		len(run) >= 16 && (capitalEdges*4 > len(run) || digitEdges == 1 && digits >= 3) ||
		len(run) >= 32 && capitalEdges == 0 && hasLetters
}
