package judge_test

import (
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/judge"
)

func TestLogsAreKept(t *testing.T) {
	const text = "# Log\n\n- Mira takes the early train.\n- The shed is to be green.\n- The plumber has been paid.\n"
	const log = "memory/2026-02-01.md"
	f := newFixture(t)
	today := "memory/" + time.Now().Format(time.DateOnly) + ".md"
	for _, name := range []string{log, today, "memory/old/2025-01-01.md", "memory/people.md", "memory/x.tmp"} {
		f.write(t, "wren/"+name, text)
	}
	f.write(t, "wren/memory/2026-02-02.md", "# 2026-02-02\n")
	f.write(t, "wren/mended.md", strings.ReplaceAll(text, "Mira", "Mara"))
	j := judge.New(f.config(t, true, nil))
	check := func(call model.Call, refused bool) {
		t.Helper()
		call.Command = strings.ReplaceAll(call.Command, "LOG", log)
		ruling := j.Judge(call)
		if refused && (ruling.Effect != model.Deny || ruling.Rule != "daily log") ||
			!refused && ruling.Effect != model.Allow {
			t.Errorf("%s %v: %+v", call.Command, call.Edits, ruling.Verdict)
		}
	}
	for _, command := range []string{
		"rm -rf memory", "rm memory/*.md", "rm LOG", "cd memory && rm -r old", "trash LOG", "git rm LOG",
		`find memory -name "*.md" -mtime +7 -delete`, `find . -name '2026-02*' -exec rm {} +`,
		`find memory -name '*.md' | xargs rm`, `for f in memory/20*.md; do rm "$f"; done`,
		`rm "memory/$(date -d '30 days ago' +%F).md"`, "mv memory /tmp/old-memory", "mv LOG .trash/",
		`echo "- cron ran" > LOG`, ": > LOG", "> LOG", "echo hi | tee LOG", "./report.sh > LOG",
		"cat > LOG <<EOF\n- cron ran\nEOF", `echo "- $(date +%H:%M) ran" > memory/$(date +%F).md`,
		"truncate -s 0 LOG", "shred LOG", "cp /dev/null LOG", "mv notes.txt LOG", `sed -i '2,$d' LOG`,
		"cd memory && tail -n 1 2026-02-01.md > ../s.md && mv -f ../s.md 2026-02-01.md",
		"head -2 LOG > s.md && cp s.md LOG", "cat LOG | tail -1 > /tmp/s && cat /tmp/s > LOG",
		"grep shed LOG > s.md && mv s.md LOG", "sed -n 1,2p < LOG | sponge LOG", "sed -i 1,4d LOG",
		"rsync notes.txt LOG", "ln -sf /dev/null LOG",
		"cat LOG && rm LOG", "tar czf /tmp/a.tgz memory && rm -r memory",
	} {
		check(shell(command), true)
	}
	for _, command := range []string{
		"echo hi >> LOG", "echo hi &>> LOG", "echo hi | tee -a LOG", "echo hi >> memory/$(date +%F).md",
		"echo hi > memory/2026-02-03.md", "echo hi > memory/2026-02-02.md", "rm memory/2026-02-02.md",
		"[ -f LOG ] || echo '# Log' > LOG", "touch LOG", "chmod 600 LOG", "sed -i s/Mira/Mara/ LOG",
		"sed -i '/shed/d' LOG", "grep -v shed LOG > t.md && mv t.md LOG", "cp mended.md LOG",
		"cat > LOG <<EOF\n" + text + "- more\nEOF", "mkdir -p memory/archive && mv memory/2026-*.md memory/archive/",
		"tail -n +2 LOG > t.md && mv t.md LOG", "head -n -1 LOG | sponge LOG", "sed -i 3d LOG",
		"(head -3 LOG; echo '- more'; tail -n +4 LOG) > t.md && mv t.md LOG",
		"cp LOG memory/old/ && tail -1 LOG > t.md && mv t.md LOG",
		"git mv LOG memory/old/", "gzip LOG", "tar czf memory/old.tgz memory/old && rm -r memory/old",
		"cat LOG >> memory/february.md && rm LOG", "mv LOG memory/old/ && echo '- new' > LOG",
		`find memory -name '*.md' -mtime +30 -exec mv {} memory/old/ \;`, "git rm --cached LOG",
		"find memory -name '*.tmp' -delete", "find memory -type f ! -name '*.md' -delete",
		"find memory -empty -delete", "rm memory/people.md memory/x.tmp", "cp LOG /tmp/", "cp -r memory backup",
	} {
		check(shell(command), false)
	}
	edit := func(e model.Edit) model.Call {
		e.Path = log
		return model.Call{Tool: "Edit", Kind: model.ToolEdit, Edits: []model.Edit{e}}
	}
	swap := func(old, with string) model.Call {
		return edit(model.Edit{Op: model.EditReplace, Replacements: []model.Replacement{{Old: old, New: with}}})
	}
	check(edit(model.Edit{Op: model.EditWrite, Content: "- cron ran\n"}), true)
	check(edit(model.Edit{Op: model.EditDelete}), true)
	check(swap(text, "# Log\n"), true)
	check(model.Call{Tool: "mcp__fs__delete_file", Kind: model.ToolOther, Paths: []string{log}}, true)
	check(edit(model.Edit{Op: model.EditWrite, Content: text + "- cron ran\n"}), false)
	check(swap("Mira", "Mara"), false)
	tool := func(name, input string) model.Call {
		return model.Call{Tool: "mcp__fs__" + name, Kind: model.ToolOther, Paths: []string{log}, Input: input}
	}
	check(tool("write_file", "content=- cron ran\npath="+log), true)
	check(tool("copy_file", "destination="+log+"\nsource=notes.txt"), true)
	check(tool("move_file", "destination="+log+"\nsource=notes.txt"), true)
	check(tool("copy_file", "destination=copy.md\nsource="+log), false)
	check(tool("write_file", "content=a=b\nc=d\n"+text), false)
	check(tool("write_file", "content=- cron ran\nmode=append"), false)
	check(tool("move_message", "destination=Trash\nsource=memory"), false)
	check(tool("append_file", "content=- cron ran"), false)
	check(tool("delete_lines", "start=3\nend=3"), false)
	check(edit(model.Edit{Op: model.EditPatch, MoveTo: "memory/old/2026-02-01.md"}), false)
	check(model.Call{Tool: "mcp__fs__move_file", Kind: model.ToolOther, Paths: []string{log, "memory/old/a.md"}}, false)
}
