package redact

import (
	"strings"
	"testing"
)

const (
	madeUpRandom   = "u8Zk2Qm7Xw4Rt9Lp" + "3Vn6Bc1Yd5Hs0Gf8JaEe"
	madeUpPassword = "tr0ub4" + "dor"
	pemHeader      = "-----BEGIN RSA " + "PRIVATE KEY-----"
	pemFooter      = "-----END RSA " + "PRIVATE KEY-----"
)

// secretCases mark each secret with «».
func secretCases() []string {
	r := madeUpRandom
	p := madeUpPassword
	return []string{
		"«ghp" + "_" + r + "»", "key «sk" + "-ant-api03-" + r + "».", "(«sk" + "_live_" + r + "»)", "«github" + "_pat_" + r + "»",
		"«xoxb" + "-123456789012-" + r + "»", "«AKIA" + "Q7ZX2M4N8P1R5T3V»", "«AIza" + r + "»", "«glpat" + "-" + r + "»", "«hf" + "_" + r + "»", "«npm" + "_" + r + "»",
		"«sk" + "-abcdefghijklmnopqrstuvwxyz123456»", "«ghp" + "_abcdefghijklmnopqrstuvwxyzabcdefghij»", "密钥是«sk" + "-" + r + "»。",
		"https://api.telegram.org/«bot123456789:AA" + r + "»/getMe", "https://hooks.slack.com/services/«T01/B02/" + r + "»",
		"«eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0." + r + "»",
		"«" + pemHeader + "\n" + r + "\nAb==\n" + pemFooter + "»\nafter", "«" + pemHeader + "\r\n  " + r + "»\r\n", `"«` + pemHeader + `\n` + r + `\n` + pemFooter + `»\n"`,
		"postgres://app:«" + p + "»@db/app", "redis://:«p@ss" + "word9»@cache:6379", "Authorization: Bearer «" + r + "»", "Authorization: Basic «" + r + "==»",
		"password: «" + p + "»", "DB_PASSWORD=«" + p + "»\r\n", `{"apiKey": "«` + r + `»", "n": 1}`, `{\"password\":\"«` + p + `»\"}`, "token=«" + r + "»&page=2",
		"- **API key:** `«" + r + "»`", "- **Password**: «" + p + "».", "The wifi password is «" + p + "», she said.", "set the token to «" + r + "»",
		"aws_secret_access_key = «" + r + "/K7+x»", "密码：«" + p + "»", "пароль: «" + p + "»", "--password «" + p + "»", "--api-key=«" + r + "»",
		"curl -u mara:«" + p + "» x", "mysql -u root -p«" + p + "» app", "sshpass -p «" + p + "» ssh x", "sshpass -p «1234» ssh x", "password: «" + p + "» token: «" + r + "»",
		"token=«" + strings.Repeat(r, 4)[:maxSample-1] + "." + r + "» next",
		"password: «hunter" + "2»", "client_secret: «0123456789" + "abcdef0123456789abcdef»", "secret := \"«" + r + "»\"",

		"the password for the router is «" + p + "»", "Password for the NAS: «" + p + "»", "NAS password (admin): «" + p + "»",
		"the API key for OpenWeather is «" + r + "»", "API key for Brave: «" + r + "»", "数据库密码是 «" + p + "»",
		"pw: «" + p + "»", "pass: «" + p + "»", "Password - «" + p + "»", "Password → «" + p + "»", "PIN: «4827»",
		"NAS login: admin / «" + p + "»", "SSH: root/«" + p + "»", "STRIPE_KEY=«" + r + "»", "Brave key: «BSA" + r + "»",
		"WLAN-Passwort: «" + p + "»", "Contraseña: «" + p + "»", "mot de passe : «" + p + "»", "A senha do banco é «" + p + "».",
		"ПАРОЛЬ от роутера: «" + p + "»", "ключ для поиска — «" + r + "»", "ルーターのパスワードは«" + p + "»です", "와이파이 비밀번호는 «" + p + "»",
		"Der API-Schlüssel lautet «" + r + "»", "- **地图服务密钥**: 已配置 («" + r + "»)", "新授权码: `«qwhzkfmvbtrplxcd»`",
		"| Host | Password |\r\n|---|---|\r\n| nas01a | «" + p + "» |\r\n| pi | `«sunshine»` |\r\n", "| Password | «" + p + "» |",
		"- Router password:\n  «" + p + "»\n- build42x", "Token:\n\n```\n«" + r + "»\n```", "## Passwords\n- NAS: «" + p + "»\n## Hosts\n- nas01a",
		"Gmail app password: «qwhz kfmv btrp lxcd»", "https://x.example/a?q=1&key=«" + r + "»&n=2", "?appid=«" + r + "»", "Cookie: sessionid=«" + r + "»",
		"config set channels.chat.appSecret «" + r + "»", "TideAPI: `«" + r + "»`", "Password: «sunshine»", "https://chat.example/hook/«" + r + "»",

		"use apikey«" + r + "»", "use the KEY«" + r + "» now", "with token«ghp" + "_" + r + "»", "set myApiKey«sk" + "-" + r + "»", "ключ«" + r + "»",
		"the Key«" + r + "." + r[:12] + "». Next", "«" + r + "." + r[:12] + "»", r + ".png",
		"key-«0a1b2c3d4e5f" + "60718293a4b5c6d7e8f9»", "password«Zq06" + "x9Tr4»",
		"Secret Key: «sunshine»", "- **Secret Key:** `«dev-secret-key»`", "JWT_SECRET=«garden2024»", "API key: «letmein123»", "client_secret: «123456»",
		"Password: «Sunshine!»",
		"«" + r + "»", "Here it is:\n\n```\n«" + r + "»\n```", "- `«" + r + "/K7+x==»`\r\n", "user: [Mon 2026-03-02 09:15 UTC] «" + r + "»",
		"\ufeff«" + r + "»", "09:15 «0a1b2c3d4e5f60718293a4b5" + "c6d7e8f90a1b2c3d4e5f6071»",

		"keyDerivationWithPbkdf2Sha256", "tokenizerForLlama3Instruct70b", "passwordResetV2Handler", "https://x.example/api" + r, "keyboard-2026-03-04-notes",
		"Secret Key: missing", "Secret key: not-set", "API key: Gemini", "API key: gpt-4o", "client_secret: CLIENT_SECRET", "secret_key = secret_key",
		"3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39", "550e8400-e29b-41d4-a716-446655440000", "Folder ID:\n" + r, "Public key:\n```\n" + r + "\n```",
		"- `" + strings.ToLower(r[:32]) + "`", "toolu_" + r, "1" + r[:32], "V2F0ZXIgdGhlIGJlYW5zIGV2ZXJ5IDIgZGF5cy4K", "AbstractSingletonProxyFactoryBean2Test", "https://x.example/" + r,
		"Password: see-the-vault-entry", "Token: 0x" + strings.Repeat("3f2a9c1d", 5), "public key: " + r, "Key decisions: use gpt-4o-2024-08-06",
		"The password must have been sent", "Password reset takes 30days.", "passwords are hashed with argon2id", "tests pass: 14/14",
		"Fixed the token refresh in 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39", "The password for mara42@example.com is in the vault.",
		"Das Passwort wurde am 2026-03-04 geändert.", "密码已更新，见 notes2026.md", "API key ID: " + r, "## Password policy\n- rotate90",
		"cat task-list.md", "sk-learn-is-a-library-for-python", "risk-assessment-2026-final-v2", "ask_user_for_confirmation_twice", "npm_config_registry_with_a_very_long_name",
		"token=$TOKEN", "password: ${DB_PASSWORD}", "api_key: <your key>", "token: {{ secrets.TOKEN }}", "API_KEY=your_api_key_123", "password=********", "sk-" + strings.Repeat("x", 40),
		"commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39", "id: 550e8400-e29b-41d4-a716-446655440000", "sha256: " + r, "cache key: " + r, "max_tokens: 100000000", "token: 12345678",
		"password: required", "The password is incorrect.", "password: str", "the secret is patience", "Password: 2026-03-04", "password = getpass2()", "token = cfg.OAuth2Token",
		"password == other123", "private_key: ~/.ssh/id_ed25519", "api_key = OPENAI_API_KEY_2", "secret: my-app-tls-v2", "next_page_token=" + r, "password: /run/secrets/db1",
		"https://example.com:8080/a@b", "ssh://git@example.com:22/x", "postgres://user:password@localhost", "https://x:$TOKEN@example.com", "Bearer authentication", "Bearer $TOKEN",
		pemHeader + " starts a key", "-----BEGIN PUBLIC KEY-----\n" + r, "docker run -u 1000:100000 x", "docker run --name mysql -p3306:3306", "mysql -p database1",
		"the password is in 1Password", "password: 1Password", "--password-file secrets1.txt", "Reset the password to something-new",
	}
}

func TestFindSecrets(t *testing.T) {
	for _, marked := range secretCases() {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		got := ""
		done := 0
		for _, span := range Find(text) {
			got += text[done:span.Start] + "«" + text[span.Start:span.End] + "»"
			done = span.End
		}
		if got += text[done:]; got != marked {
			t.Errorf("got  %q\nwant %q", got, marked)
		}
	}
}

func FuzzMaskSecrets(f *testing.F) {
	for _, marked := range secretCases() {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(marked))
	}
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, span := range Find(text) {
			if span.Start < done || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("bad span %v", span)
			}
			done = span.End
		}
		masked := Mask(text)
		if strings.Count(masked, "\n") != strings.Count(text, "\n") || len(Find(masked)) > 0 || done == 0 && masked != text {
			t.Fatalf("%q became %q", text, masked)
		}
	})
}

// BenchmarkFindSecrets includes the texts that would show a scan that is not linear.
func BenchmarkFindSecrets(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "- Mara decided to move the deploy to Friday: the task-list.md is in docs/plans.\n",
		"key":   "key ", "login": "ssh a / ", "glued": "key1", "words": "abcd ", "table": "|password|\n|-|\n", "known": "pw: ab12cd34 ",
		"sk": "sk-", "label": "token=", "url": "a://", "pem": pemHeader, "jwt": "eyJaaaaaaaaaa.", "bot": "12345678:AA-", "webhook": "://hooks.slack.com/services/",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find(text)
			}
		})
	}
}
