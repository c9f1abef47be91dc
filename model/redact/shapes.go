package redact

import "strings"

// Redacted stands where Mask took a secret out.
const Redacted = "[redacted]"

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// findCredentials makes one pass and looks only a bounded way back.
func findCredentials(text string) []Span {
	var spans []Span
	done := 0
	for i := 0; i < len(text); {
		span, next := secretAt(text, i, done)
		if span.End > span.Start {
			spans = append(spans, span)
			next = span.End
			done = span.End
		}
		i = next
	}
	return spans
}

// secretAt returns the secret that text[i] introduces, if any, and where to look
// next. Nothing before floor is looked at.
func secretAt(text string, i, floor int) (Span, int) {
	switch c := text[i]; {
	case isAlnum(c):
		end := runEnd(text, i, isAlnum)
		if span := providerKey(text, i, end); span.End > 0 {
			return span, end
		}
		if end < len(text) && text[end] == ' ' {
			return afterWord(text, floor, i, end), end
		}
		return Span{}, end
	case c == ':' && strings.HasPrefix(text[i:], "://"):
		return urlSecret(text, i+3), i + 3
	case c == ':' || c == '=':
		return labelled(text, floor, i, i+1), i + 1
	case c == '-' && strings.HasPrefix(text[i:], "-p"):
		return afterMySQLFlag(text, floor, i), i + 1
	case c == '-':
		return privateKey(text, i), i + 1
	case c == "："[0] && strings.HasPrefix(text[i:], "："):
		return labelled(text, floor, i, i+len("：")), i + len("：")
	}
	return Span{}, i + 1
}

// keyShape is a provider's key: its prefix and the least that follows.
type keyShape struct {
	prefix string
	least  int
}

// shapeOf returns the shape of the keys that begin with this run of letters and digits.
func shapeOf(word string) keyShape {
	switch word {
	case "sk", "gsk", "xai", "pplx", "glpat", "glrt", "gldt", "whsec",
		"ghp", "gho", "ghu", "ghs", "ghr", "tvly", "shpat", "shpss", "nvapi", "GOCSPX":
		return keyShape{word, 16}
	case "xoxb", "xoxp", "xoxa", "xoxr", "xoxs", "xapp":
		return keyShape{word + "-", 10}
	case "hf", "npm", "r8", "ntn", "sbp":
		return keyShape{word + "_", 30}
	case "pypi":
		return keyShape{"pypi-AgE", 30}
	case "github":
		return keyShape{"github_pat_", 22}
	case "rk":
		return keyShape{"rk_live_", 16}
	case "dop":
		return keyShape{"dop_v1_", 32}
	case "lin":
		return keyShape{"lin_api_", 30}
	case "ya29":
		return keyShape{"ya29.", 30}
	case "AGE":
		return keyShape{"AGE-SECRET-KEY-1", 40}
	}
	if strings.HasPrefix(word, "AIza") {
		return keyShape{"AIza", 30}
	}
	return keyShape{}
}

// providerKey recognises a key by its own shape. text[start:end] is its first run of letters and digits.
func providerKey(text string, start, end int) Span {
	word := text[start:end]
	switch {
	case len(word) == 20 && (word[:4] == "AKIA" || word[:4] == "ASIA") && word == strings.ToUpper(word):
		return Span{start, end}
	case word == "SG" || len(word) >= 10 && word[:3] == "eyJ":
		return dottedToken(text, start)
	case len(word) >= 8 && len(word) <= 13 && strings.HasPrefix(text[end:], ":AA") && isDigit(word[len(word)-1]):
		// A Telegram bot token, bare or after "bot" in a URL.
		if stop := runEnd(text, end+1, isKeyByte); stop-end > 33 {
			return Span{start, stop}
		}
	}
	shape := shapeOf(word)
	if shape.prefix == "" || !strings.HasPrefix(text[start:], shape.prefix) {
		return Span{}
	}
	body := start + len(shape.prefix)
	sample := text[body:runEnd(text[:min(len(text), body+maxSample)], body, isKeyByte)]
	if len(sample) < shape.least || !looksRandom(sample) || isPlaceholder(sample[1:]) {
		return Span{}
	}
	return Span{start, runEnd(text, body, isKeyByte)}
}

// dottedToken recognises three long parts joined by dots: a JWT or a SendGrid key.
func dottedToken(text string, start int) Span {
	if start > 0 && isKeyByte(text[start-1]) {
		return Span{}
	}
	end := runEnd(text, start, isKeyByte)
	for range 2 {
		if !strings.HasPrefix(text[end:], ".") {
			return Span{}
		}
		part := end + 1
		if end = runEnd(text, part, isKeyByte); end-part < 10 {
			return Span{}
		}
	}
	if !looksRandom(text[start:end]) {
		return Span{}
	}
	return Span{start, end}
}

// privateKey recognises a PEM or PGP private key block that has a body, even one cut short.
func privateKey(text string, start int) Span {
	const begin, dashes = "-----BEGIN ", "-----"
	if !strings.HasPrefix(text[start:], begin) {
		return Span{}
	}
	label, _, closed := strings.Cut(text[start+len(begin):min(len(text), start+64)], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return Span{}
	}
	// The body may be indented, quoted or joined by literal \n; it ends at the last long run of base64.
	end := 0
	gap := 0
	for i := start + len(begin) + len(label) + len(dashes); i < len(text) && gap < 160; {
		rest := text[i:]
		if footer := "-----END " + label + dashes; rest[0] == '-' && end > 0 && strings.HasPrefix(rest, footer) {
			return Span{start, i + len(footer)}
		}
		if strings.HasPrefix(rest, begin) {
			break
		}
		run := runEnd(text, i, isBase64) - i
		if run >= 16 && looksRandom(rest[:run]) {
			end = i + run
			gap = 0
		} else {
			gap += max(run, 1)
		}
		i += max(run, 1)
	}
	if end == 0 {
		return Span{}
	}
	return Span{start, end}
}

// urlSecret finds the password in the authority that begins at start, or the secret path of a webhook.
func urlSecret(text string, start int) Span {
	for _, webhook := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		if strings.HasPrefix(text[start:], webhook) {
			from := start + len(webhook)
			end := runEnd(text, from, func(c byte) bool { return isKeyByte(c) || c == '/' })
			if end-from >= 30 && !isPlaceholder(text[from:end]) {
				return Span{from, end}
			}
		}
	}
	end := runEnd(text, start, func(c byte) bool { return c > ' ' && !strings.ContainsRune("/\"'`,", rune(c)) })
	at := strings.LastIndexByte(text[start:end], '@')
	if at < 0 {
		return Span{}
	}
	user, password, _ := strings.Cut(text[start:start+at], ":")
	if len(password) < 3 || password == user || isPlaceholder(password) || isStockPassword(password) {
		return Span{}
	}
	return Span{start + len(user) + 1, start + at}
}

func runEnd(text string, i int, in func(byte) bool) int {
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool   { return c-'0' < 10 }
func isLower(c byte) bool   { return c-'a' < 26 }
func isUpper(c byte) bool   { return c-'A' < 26 }
func isAlnum(c byte) bool   { return (c|0x20)-'a' < 26 || c-'0' < 10 }
func isKeyByte(c byte) bool { return isAlnum(c) || c == '-' || c == '_' }
func isBase64(c byte) bool  { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
