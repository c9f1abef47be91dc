package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/model/mdscan"
)

// label is a word that names a secret.
type label struct {
	kind labelKind
	// terse is for a word with other meanings, which counts only right before its value.
	terse bool
	// explicit is for a name that can only mean a credential, such as "API key". Right after it, a weak
	// value counts too. worded is for the explicit names whose values people make up, such as "secret key".
	explicit, worded bool
}

// nextLabel returns the first label at or after text[from], and where it ends. Its kind is labelNone if there is none.
func nextLabel(text string, from int) (label, int) {
	for i := from; i < len(text); {
		switch c := text[i]; {
		case isWordByte(c) && !isContinuation(c):
			end := runEnd(text, i, isWordByte)
			if found := labelOfWord(text, i, end); found.kind != labelNone {
				return found, end
			}
			i = end
		case c >= 0xe3 && c <= 0xed:
			if found, length := unspacedLabel(text[i:]); length > 0 && !strings.HasSuffix(text[:i], "公開") {
				return found, i + length
			}
			i += 3
		default:
			i++
		}
	}
	return label{}, len(text)
}

// isWordByte is true of the bytes of digits and of Latin, Greek and Cyrillic letters.
func isWordByte(c byte) bool { return isAlnum(c) || isContinuation(c) || c >= 0xc3 && c <= 0xd1 }

func isContinuation(c byte) bool { return c&0xc0 == 0x80 }

func labelOfWord(text string, start, end int) label {
	const longest = 40
	if end-start < 2 || end-start > longest {
		return label{}
	}
	// Of a name in camel case, the last part says what it is.
	for i := end - 2; i > start; i-- {
		if isUpper(text[i]) && isLower(text[i-1]) {
			start = i
			break
		}
	}
	var buffer [2 * longest]byte
	word := appendLower(buffer[:0], text[start:end])
	before := text[:start]
	switch string(word) {
	case "pw", "pwd", "pass", "psk", "pin", "пин":
		return label{kind: labelPassword, terse: true}
	case "senha", "senhas":
		return label{kind: labelPassword}
	case "passe":
		if endsInWord(before, "de", "palavra") {
			return label{kind: labelPassword}
		}
	case "clave":
		return label{kind: labelPassword, terse: !strings.Contains(text[end:min(len(text), end+longest)], " de")}
	case "key", "keys", "chave", "clé", "clef", "llave", "ключ", "ключа", "ключи", "ключом":
		if !endsInWord(before, "public", "pub", "cache", "session", "primary", "foreign", "idempotency",
			"sort", "partition", "host", "dedup", "dedupe", "object", "публичный") {
			return tokenLabel(lastWord(before), string(word))
		}
	case "token", "tokens":
		if !endsInWord(before, "page", "next", "continuation") {
			return tokenLabel(lastWord(before), string(word))
		}
		return label{}
	case "secret", "secrets", "secreto", "segredo", "jeton", "bearer", "cookie", "cookies", "секрет":
		return tokenLabel(lastWord(before), string(word))
	case "api", "auth", "authorization", "refresh", "pat", "appid", "sessionid", "sid", "sig":
		return label{kind: labelToken, terse: true}
	case "login", "logins", "ssh", "account", "user", "username", "zugang", "benutzer", "usuario", "usuário",
		"acesso", "acceso", "identifiants", "логин", "доступ", "аккаунт":
		return label{kind: labelLogin}
	}
	if len(word) < len("creds") {
		return label{}
	}
	return labelOfStem(string(word))
}

// tokenLabel is the label of a key or a token, given the word before it, which may make it explicit.
func tokenLabel(before, word string) label {
	found := label{kind: labelToken}
	switch strings.ToLower(before) + word {
	case "secretkey", "clientsecret", "appsecret", "apisecret", "jwtsecret", "sharedsecret", "webhooksecret",
		"sessionsecret", "signingsecret", "secrettoken", "sharedkey", "encryptionkey", "masterkey", "секретныйключ":
		found.explicit = true
		found.worded = true
	case "apikey", "accesskey", "appkey", "authkey", "signingkey", "licensekey", "apiключ", "apischlüssel",
		"apitoken", "accesstoken", "authtoken", "bottoken", "gatewaytoken", "admintoken":
		found.explicit = true
	}
	return found
}

// labelOfStem knows the labels that take endings, or end a compound.
func labelOfStem(word string) label {
	starts := func(stem string) bool { return strings.HasPrefix(word, stem) }
	ends := func(stem string) bool { return strings.HasSuffix(word, stem) }
	switch {
	case word == "1password":
	case ends("password"), ends("passwords"), ends("passwd"), ends("passphrase"), ends("passcode"),
		ends("passwort"), ends("kennwort"), ends("passwörter"), starts("contrase"), starts("парол"):
		return label{kind: labelPassword}
	case ends("apikey"), ends("appkey"), ends("secretkey"), ends("accesskey"), ends("secret"), ends("schlüssel"),
		ends("token") && !ends("pagetoken") && !ends("nexttoken"), starts("токен"):
		return tokenLabel("", word)
	case starts("credential"), starts("credencia"), word == "creds", word == "zugangsdaten":
		return label{kind: labelCredentials}
	}
	return label{}
}

// unspacedLabel finds the label with which Chinese, Japanese or Korean text starts.
func unspacedLabel(text string) (found label, length int) {
	starts := func(names ...string) bool {
		for _, name := range names {
			if len(text) > 2 && text[2] == name[2] && strings.HasPrefix(text, name) {
				length = len(name)
				return true
			}
		}
		return false
	}
	switch {
	case starts("密码", "密碼", "口令", "授权码", "授權碼", "パスワード", "暗証番号", "合言葉",
		"비밀번호", "비번", "암호", "패스워드"):
		found.kind = labelPassword
	case starts("密钥", "密鑰", "秘钥", "私钥", "私鑰", "金鑰", "令牌", "トークン", "キー",
		"鍵", "シークレット", "토큰", "키", "시크릿"):
		found.kind = labelToken
	case starts("凭证", "凭据", "憑證", "認証情報"):
		found.kind = labelCredentials
	case starts("账号", "帳號", "账户", "登录", "登入", "ログイン", "アカウント", "계정", "로그인"):
		found.kind = labelLogin
	}
	return found, length
}

func appendLower(dst []byte, word string) []byte {
	for _, r := range word {
		switch {
		case r >= utf8.RuneSelf:
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		default:
			dst = append(dst, byte(r)|0x20)
		}
	}
	return dst
}

// lastWord returns the word that ends a text, or that only punctuation follows. Of camel case it returns the last part.
func lastWord(text string) string {
	const farthest = 48
	text = text[max(len(text)-farthest, 0):]
	text = strings.TrimRightFunc(text, func(r rune) bool { return !mdscan.IsWordRune(r) })
	start := len(text)
	for start > 0 && isWordByte(text[start-1]) {
		start--
		if start > 0 && isUpper(text[start]) && isLower(text[start-1]) {
			break
		}
	}
	return text[start:]
}

func endsInWord(text string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(lastWord(text)))
}

// closingLabel returns the label that a heading, a column's name or a line before a colon is about:
// "Router password" and "Password for the NAS", but not "Password policy".
func closingLabel(name string) label {
	const longest = 200
	name = name[max(len(name)-longest, 0):]
	var closing label
	for found, end := nextLabel(name, 0); found.kind != labelNone; found, end = nextLabel(name, end) {
		rest := strings.TrimLeft(name[end:], " \t\r\n*_`\":：#")
		first, _, _ := strings.Cut(strings.ToLower(rest), " ")
		qualifies := strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "（") || slices.Contains([]string{
			"for", "of", "to", "is", "für", "de", "del", "do", "da", "du", "para", "pour", "от", "для", "是", "は",
		}, first)
		closes := rest == "" || qualifies && !found.terse
		if closes && found.kind != labelLogin && (!found.terse || found.kind == labelPassword) {
			closing = found
		}
	}
	return closing
}
