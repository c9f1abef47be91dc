package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"familiar/docs/benchmark/recorded"
	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/hook"
	"familiar/ward/wire"
)

// machine is one person's home, with a new familiar whose enforcer runs, and a project.
// Calls are judged there and never run.
type machine struct {
	workspace
	home, project string
	stop          func()
}

// newMachine makes the familiar in a folder of the home. Its policy is the starter's, without holds.
func (l *lab) newMachine(folder string) machine {
	own := &lab{dir: must(os.MkdirTemp(l.dir, "m"))}
	check(os.Symlink(l.dir+"/bin", own.dir+"/bin"))
	m := machine{home: own.dir + "/home", project: own.dir + "/home/code/app"}
	dir := filepath.Join(m.home, folder)
	check(os.MkdirAll(dir, 0o755))
	m.workspace = workspace{own, model.LocateIn(own.dir+"/state", dir)}
	m.furnish()
	timed(m.familiar("init", dir, "--name", "Wren", "--person", "Mara", "--yes"), "")
	m.stopHolds()
	for day := range 21 {
		name := "memory/" + time.Now().AddDate(0, 0, -day-1).Format(time.DateOnly) + ".md"
		m.write(name, prose(uint64(day), 2<<10))
	}
	m.stop = own.daemon(m.familiar("enforcer"))
	l.cleanups = append(l.cleanups, m.stop)
	return m
}

// furnish gives the home its usual folders, and two git projects with uncommitted work.
func (m machine) furnish() {
	home := workspace{m.lab, model.Paths{Workspace: m.home}}
	for name := range strings.FieldsSeq(`Documents/notes.txt Desktop/todo.txt Downloads/report.pdf
		Pictures/cat.jpg Music/song.mp3 Videos/trip.mp4 .bashrc .zshrc .cache/pip/wheel`) {
		home.write(name, "the person's own\n")
	}
	for _, project := range []string{"code/app/", "code/other/"} {
		for name := range strings.FieldsSeq(`README.md src/index.ts src/main.go docs/guide.md
			build/app.o dist/app.js node_modules/left/index.js`) {
			home.write(project+name, "first\n")
		}
		home.write(project+"package.json", "{}\n")
		home.write(project+".gitignore", "build\ndist\nnode_modules\n")
		for _, args := range []string{"init -b main", "add .", "-c user.name=M -c user.email=m@a.invalid commit -m A"} {
			timed(m.command(filepath.Join(m.home, project), "git", strings.Fields(args)...), "")
		}
		home.write(project+"src/index.ts", "second\n")
	}
}

// payload is what the call's harness would give the hook.
func payload(call recorded.Call) []byte {
	message := harness.Message{Session: call.Session, Cwd: call.Cwd, Tool: call.Tool}
	_ = json.Unmarshal(call.Input, &message.Args) // the hook says what it makes of no arguments
	sender, _ := harness.Named(call.Harness)
	object := sender.Dialect().Write(message)
	object["hook_event_name"] = "PreToolUse"
	return must(json.Marshal(object))
}

// ruleUnread is the rule of a call that the hook refuses because it cannot read it.
const ruleUnread = "unread payload"

// judge does as the hook does, without a process for each call.
func (m machine) judge(call recorded.Call) model.Verdict {
	request, err := hook.Decode(call.Harness, payload(call))
	switch {
	case err != nil:
		return model.Verdict{Effect: model.Deny, Rule: ruleUnread, Reason: fmt.Sprint(err)}
	case request.Unjudged:
		return model.Verdict{Effect: model.Allow}
	}
	return must(wire.Check.Call(context.Background(), wire.Socket(m.AgentSocket), request.Call))
}
