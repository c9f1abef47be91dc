package model

import (
	"strings"
	"testing"
)

func TestParseIdentity(t *testing.T) {
	for name, c := range map[string]struct {
		soul, card, user string
		want             Identity
	}{
		"the usual form": {
			soul: "## I am Pip\n\nMy purpose is **keeping the\nseed library**.\n\n## I am not a shop\n",
			card: "# IDENTITY.md - Who Am I?\n\n- **Name:** Pip\n- **Creature:** a wren: small\n- **Emoji:** 🐦\n- **Pronouns:** *she/her*\n\n## Others\n- **Name:** Moss\n",
			user: "- **Name:** Mara\n- **Pronouns:** they/them\n",
			want: Identity{Name: "Pip", Creature: "a wren: small", Emoji: "🐦", Pronouns: "she/her", Person: "Mara", Purpose: "keeping the seed library"},
		},
		"placeholders": {
			card: "# IDENTITY.md - Who Am I?\n- **Name:**\n  _(pick one)_\n- **Creature:** _(choose one)_\n- **Vibe:** TBD\n- **Emoji:**\n- **Avatar:** a.png\n",
			user: "- **Name:**\n- **What to call them:** Mo\n",
			want: Identity{Person: "Mo"},
		},
		"a full name in Portuguese": {user: "- **Nome completo:** Ana Reis\n- **Como chamar:** Ana\n", want: Identity{Person: "Ana Reis"}},
		"only what to call them":    {user: "- **Имя:**\n- **Как обращаться к нему:** Лёва\n", want: Identity{Person: "Лёва"}},
		"a label in two languages":  {user: "- **氏名 / Name**：森 葵\n- **Hund:** Rex\n", want: Identity{Person: "森 葵"}},
		"a value on the next line":  {card: "- **Name:**\n  Pip\n- **Vibe:**\n  - dry\n", want: Identity{Name: "Pip", Vibe: "dry"}},
		"translated, full-width":    {card: "- **名前**：すず\n- **雰囲気：** 静か\n- **Emoji**：🔔\n", want: Identity{Name: "すず", Vibe: "静か", Emoji: "🔔"}},
		"other bullets and cases":   {card: "* __NOME__: Faísca <!-- sic -->\n1. creature (roughly): gato\n", want: Identity{Name: "Faísca", Creature: "gato"}},
		"a table":                   {card: "| **Имя** | Сова |\n| Vibe | calm |\n", want: Identity{Name: "Сова", Vibe: "calm"}},
		"front matter":              {soul: "---\nname: \"Pip\"\n---\n## Purpose\n\nSeeds\nand soil.\n\nMore.", want: Identity{Name: "Pip", Purpose: "Seeds and soil."}},
		"the title":                 {card: "# IDENTITY.md — Pip\n", want: Identity{Name: "Pip"}},
		"comments and fences":       {card: "<!--\nName: Old\n-->\n```\nName: Example\n```\nName: Pip", want: Identity{Name: "Pip"}},
		"nothing":                   {},
	} {
		for _, saved := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
			func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		} {
			if got := ParseIdentity(saved(c.soul), saved(c.card), saved(c.user)); got != c.want {
				t.Errorf("%s: got %+v, want %+v", name, got, c.want)
			}
		}
	}
}

func TestEscapedNamesReadBack(t *testing.T) {
	for _, name := range []string{`Wren "the" O'Neil`, "*star*", "**", "(none)", "<b>x</b>", `"a"`, `a\b\`, "_x_", "a <!-- b", "[x](y)", "{a}", "すず: 鈴", ":)"} {
		if got := ParseIdentity("", "- **Name:** "+EscapeMarkdown(name), "").Name; got != name {
			t.Errorf("%q reads back as %q", name, got)
		}
	}
}
