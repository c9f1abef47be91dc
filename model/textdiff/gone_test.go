package textdiff_test

import (
	"strings"
	"testing"

	"familiar/model/textdiff"
)

func TestMostlyGone(t *testing.T) {
	const log = "# 2026-03-04\n\n- 09:10 Mira asked for the early train to Leeds on Friday.\n" +
		"- 11:30 Mira wants the shed painted green before May.\n- 16:45 Mira paid the plumber for the boiler.\n"
	upTo := func(line string) string { return strings.Split(log, line)[0] }
	for name, c := range map[string]struct {
		before, after string
		gone          bool
	}{
		"appended to":            {log, log + "- more\n", false},
		"a name mended all over": {log, strings.ReplaceAll(log, "Mira", "Mara"), false},
		"other line ends":        {log, strings.ReplaceAll(log, "\n", "\r\n"), false},
		"one line of three cut":  {log, upTo("- 16:45"), false},
		"two lines of three cut": {log, upTo("- 11:30"), true},
		"emptied":                {log, "", true},
		"overwritten at length":  {log, strings.Repeat("- the cron ran for the day on time\n", 50), true},
		"a short note mended":    {"- Mira likes tea\n", "- Mara likes tea\n", false},
		"only a heading":         {"# 2026-03-04\n", "- cron ran\n", false},
		"Chinese mended":         {"- 米拉喜欢早上喝绿茶\n", "- 米拉喜欢早上喝红茶\n", false},
		"Chinese overwritten":    {"- 米拉喜欢早上喝绿茶\n", "- 任务完成\n", true},
	} {
		if got := textdiff.MostlyGone(c.before, c.after); got != c.gone {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
