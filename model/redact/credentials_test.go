package redact

import (
	"strings"
	"testing"
)

func TestIDsAreToldFromCredentials(t *testing.T) {
	id := "Zq8bXk2LmP4aRt" + "7sVw1cYe9NhJd"
	fill := strings.NewReplacer("<id>", id, "<long>", id+"x7Kp2", "<key>", "ghp_"+id+"x7Kp2abc9")
	const none = "none"
	for _, c := range []struct{ tool, text, want string }{
		{"", `{"action":"read","doc_token":"<id>"}`, none},
		{"", `APP_TOKEN="<id>" node sync.js`, none},
		{"", `sync --spreadsheet-token <long>`, none},
		{"", `const parentNodeToken = '<id>'`, none},
		{"", `- Doc Token: <id>`, none},
		{"", `curl "https://a.example/list?continuationToken=<long>"`, none},
		{"feishu_wiki", `token=<id>`, none},
		{"", `TARGET_TOKEN=<id> python lark_sync.py`, none},
		{"", `const user = {password: "secret123"}`, none},
		{"", `DB_PASSWORD=testpass1234`, none},
		{"", `token=<id>`, "token"},
		{"", `APP_TOKEN=<long>`, "APP_TOKEN"},
		{"", `NODE_TOKEN=<long>`, "NODE_TOKEN"},
		{"", `DOC_TOKEN=<key>`, "DOC_TOKEN"},
		{"", `DOC_API_TOKEN=<id>`, "DOC_API_TOKEN"},
		{"feishu_doc", `tenant_access_token=<id>`, "tenant_access_token"},
		{"feishu_doc", `doc_token=<id> app_secret=<id>`, "app_secret"},
		{"", `curl -H "Authorization: token <id>" feishu.example`, "Authorization"},
		{"", `login <key>`, "ghp"},
		{"", `password: "secret8841"`, "password"},
	} {
		text := fill.Replace(c.text)
		got := none
		if found := Credentials(c.tool, text); len(found) == 1 {
			got = found[0].Name
		}
		if got != c.want || Mask(text) == text {
			t.Errorf("%s: got %q, want %q; masked as %q", c.text, got, c.want, Mask(text))
		}
	}
}
