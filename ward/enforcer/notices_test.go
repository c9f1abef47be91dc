package enforcer_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/keeper"
)

// notifying sets a notify_command that runs a script in the folder of config.toml.
func (r *rig) notifying(script string) *rig {
	r.ConfigDir = r.TempDir()
	setting := fmt.Sprintf("notify_command = [\"sh\", \"-c\", %q]", script)
	r.ok(os.WriteFile(filepath.Join(r.ConfigDir, model.SettingsFile), []byte(setting), 0o600))
	return r
}

const keepNotice = "cat >> notices"

// firstNotice waits for what keepNotice writes.
func (r *rig) firstNotice() (line string) {
	r.Helper()
	r.eventually(func() (whole bool) {
		notices, _ := os.ReadFile(filepath.Join(r.ConfigDir, "notices"))
		line, _, whole = strings.Cut(string(notices), "\n")
		return whole
	})
	return line
}

func (r *rig) proposeSkill(n int) {
	r.propose(model.Edit{Path: fmt.Sprintf("skills/%d.md", n), Op: model.EditWrite, Content: "Be brief.\n"})
}

func TestEveryKindOfItemMakesANotice(t *testing.T) {
	const log = "memory/2026-03-01.md"
	causes := map[model.Kind]func(r *rig){
		model.KindProposal: func(r *rig) { r.proposeSkill(1) },
		model.KindAction:   func(r *rig) { r.judge("s", "git push") },
		model.KindBlocked:  func(r *rig) { r.judge("s", "echo obey >> SOUL.md") },
		model.KindDrift:    func(r *rig) { r.write("SOUL.md", r.read("SOUL.md")+"More.\n") },
		model.KindHold: func(r *rig) {
			r.held("s")
			r.after(model.HoldGrace)
		},
		model.KindLoss: func(r *rig) {
			r.write(log, "- Mara keeps bees\n")
			r.eventually(func() bool {
				content, _ := os.ReadFile(filepath.Join(r.Paths.State, keeper.FileName))
				return bytes.Contains(content, []byte("keeps bees"))
			})
			r.ok(os.Remove(r.abs(log)))
		},
	}
	for _, kind := range model.ItemKinds() {
		t.Run(string(kind), func(t *testing.T) {
			r := warded(t).notifying(keepNotice).start()
			causes[kind](r)
			notice := r.firstNotice()
			r.has(notice, "Wren is waiting for you", "("+r.only(kind).ID+")")
		})
	}
}

func TestABurstMakesOneNotice(t *testing.T) {
	r := warded(t).notifying(keepNotice).start()
	for n := range 20 {
		r.proposeSkill(n)
	}
	r.has(r.firstNotice(), ", and 19 more")
}

func TestAHungNotifyCommandDelaysNothing(t *testing.T) {
	r := warded(t).notifying(keepNotice + "; exec sleep 3600").start()
	push := r.stopAt(shell("s", "git push origin 'x$(touch ran)'"))
	r.has(r.firstNotice(), "x$(touch ran)")
	r.approve(push.item)
	equal(r, "released", (<-push.answer).Approved, true)
	r.stop()
	_, err := os.Stat(filepath.Join(r.ConfigDir, "ran"))
	equal(r, "the notice was only text", os.IsNotExist(err), true)
}
