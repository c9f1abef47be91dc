package connect

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"familiar/ward/harness"
)

const ourHook = `{"command":"/bin/familiar-hook x"}`

func fixedJSON(format string, args ...any) jsonPart {
	return jsonPart{For: func(harness.JSONFile) string { return fmt.Sprintf(format, args...) }}
}

func samplePart() jsonPart {
	part := fixedJSON(`{"hooks":{"Pre":[{"hooks":[%s]}]}}`, ourHook)
	part.JSON5 = true
	return part
}

func TestMergeKeepsTheRestAndComesOutAgain(t *testing.T) {
	part := fixedJSON(`{"servers":{"familiar":1}}`)
	part.JSON5 = true
	for before, want := range map[string]string{
		"{\n\t\"z\": 1 // why\n}\n":                                 "{\n\t\"z\": 1, // why\n\t\"servers\": {\n\t\t\"familiar\": 1\n\t}\n}\n",
		"\ufeff{\r\n  \"servers\": {\r\n    \"a\": 2,\r\n  },\r\n}": "\ufeff{\r\n  \"servers\": {\r\n    \"a\": 2,\r\n    \"familiar\": 1,\r\n  },\r\n}",
		`{"servers":{"a":1.50}} // end`:                             `{"servers":{"a":1.50, "familiar": 1}} // end`,
		`{servers: {é: 'it\'s // "x"', n: 0x1F}}`:                   `{servers: {é: 'it\'s // "x"', n: 0x1F, "familiar": 1}}`,
		`{"servers":{"a":1},"servers":{"b":2}}`:                     `{"servers":{"a":1},"servers":{"b":2, "familiar": 1}}`,
		"{\n  // none yet\n}":                                       "{\n  // none yet\n  \"servers\": {\n    \"familiar\": 1\n  }\n}",
	} {
		after, err := part.add(before)
		if after != want {
			t.Errorf("adding to %q gave\n%q, %v; want\n%q", before, after, err, want)
		}
		if rest, blank, err := part.remove(after); rest != before || blank {
			t.Errorf("removing gave %q, %v, %v; want %q", rest, blank, err, before)
		}
	}
}

func TestMergeReplacesOnlyOurOldHook(t *testing.T) {
	const theirs = `{"command":"my-familiar-hook.sh"}`
	after, err := samplePart().add(`{"hooks":{"Pre":[{"hooks":[{"command":"/old/familiar-hook x"},` + theirs + `]},{"hooks":[{"command":"familiar-hook y"}]}]}}`)
	if want := `{"hooks":{"Pre":[{"hooks":[` + theirs + `]}, {"hooks":[` + ourHook + `]}]}}`; after != want {
		t.Errorf("got %s, %v; want %s", after, err, want)
	}
}

func TestMergeRefusesWhatItCannotKeep(t *testing.T) {
	table := tomlTable{Name: "servers.familiar", Keys: "a = 1\n"}
	for _, test := range []struct {
		editor
		text, want string
	}{
		{samplePart(), "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{samplePart(), "[]", "should be an object"},
		{samplePart(), "{\n\"hooks\": {\"Pre\": {}}}", `line 2: "Pre" should be a list`},
		{table, "a = 1\nb = \n", "line 2"},
		{table, "[servers.familiar]\nb = 2\n", "already"},
		{table, "servers = {}\n", "already"},
	} {
		if _, err := test.add(test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestMergeIntoAnyLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for token := range strings.FieldsSeq(rapid.SampledFrom([]string{
			`{ }`, `{ "a" : [ 1 , 2 ] , }`, `{ hooks : { "Post" : [ ] } , b : 'x' }`, `{ "hooks" : { "Pre" : [ { "hooks" : [ 1 ] } ] } }`,
		}).Draw(t, "tokens")) {
			if !strings.ContainsAny(token[:1], "{}[],:\"'") {
				text.WriteString(token)
				continue
			}
			text.WriteString(token + rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "/* c, */", " // d}\n"}).Draw(t, "space"))
		}
		before := text.String()
		after, err := samplePart().add(before)
		if again, _ := samplePart().add(after); err != nil || again != after || !mentionsHook([]byte(after)) {
			t.Fatalf("%q became %q, then %q; %v", before, after, again, err)
		}
		rest, _, err := samplePart().remove(after)
		if squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }; err != nil || squeeze(rest) != squeeze(before) {
			t.Fatalf("%q came back as %q; %v", before, rest, err)
		}
	})
}

func TestTOMLBlockSparesWhatTheHarnessWroteInsideIt(t *testing.T) {
	table := tomlTable{Name: "servers.familiar", Keys: "a = 1\n"}
	wired, _ := table.add("model = 'x' # mine\n")
	wired = strings.Replace(wired, blockEnd, "[hooks.state]\nb = 2\n"+blockEnd, 1)
	if again, err := table.add(wired); again != wired {
		t.Errorf("adding again gave %q, %v", again, err)
	}
	if rest, _, _ := table.remove(wired); rest != "model = 'x' # mine\n[hooks.state]\nb = 2\n" {
		t.Errorf("left %q", rest)
	}
}

func TestWordsStayText(t *testing.T) {
	words := []string{"", "a b", `it's "x"`, "$HOME ${HOME} {env:HOME}", "`id` $(id); \\ * ~ é\n%s"}
	argv := unexpandable(append([]string{"printf", "%s|"}, words...)...)
	if line := argv[2]; strings.Contains(line, "$H") || strings.Contains(line, "${") || strings.Contains(line, "{env") {
		t.Errorf("a harness would expand %s", line)
	}
	var decoded []string
	if err := json.Unmarshal([]byte(harness.Quote(argv)), &decoded); err != nil {
		t.Fatal(err)
	}
	if got, err := exec.Command(decoded[0], decoded[1:]...).Output(); string(got) != strings.Join(words, "|")+"|" {
		t.Errorf("the program got %q, %v", got, err)
	}
}

func TestHookKeys(t *testing.T) {
	for _, test := range []struct {
		file, a, b string
		same       bool
	}{
		{".claude/settings.local.json", "", `{"permissions":{"allow":["Bash"]}}`, true},
		{".Claude/Settings.json", `{"hooks":{"a":1,"b":2}}`, "{\"model\":\"x\",\n\"hooks\": {\"b\":2,\"a\":1}}", true},
		{".claude/settings.json", `{"hooks":{}}`, `{"hooks":{},"disableAllHooks":true}`, false},
		{".claude/settings.json", `{"hooks":{"a":1}}`, `{"hooks":{"a":1}} // which Claude Code cannot read`, false},
		{".gemini/settings.json", `{}`, `{"hooksConfig":{"enabled":false}}`, false},
		{".gemini/settings.json", `{"hooks":1}`, `{"hooks":1 /* fine here */}`, true},
		{".codex/config.toml", "model = 'a'", "model = 'b'\n[features]\nother = true", true},
		{".codex/config.toml", "", "[features]\nhooks = false", false},
		{".openhands/hooks.json", `{"pre_tool_use":[1]}`, `{"pre_tool_use":[]}`, false},
		{".opencode/plugins/familiar.js", "a()", "b()", false},
	} {
		a, isHookFile := HookKeys(test.file, []byte(test.a))
		if b, _ := HookKeys(test.file, []byte(test.b)); !isHookFile || (a == b) != test.same {
			t.Errorf("%s: keys %q and %q, hook file %v", test.file, a, b, isHookFile)
		}
	}
	if _, isHookFile := HookKeys(".claude/skills/x.md", nil); isHookFile {
		t.Error("only the exact files configure hooks")
	}
}
