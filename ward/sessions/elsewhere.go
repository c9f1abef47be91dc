package sessions

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/connect"
	"familiar/ward/judge"
	"familiar/ward/store"
)

// guardElsewhere puts an allowed call to the person if it is made in another workspace and changes a
// guarded file there. A copy's hook still calls this enforcer, and so does a hook for all sessions.
func (g Guard) guardElsewhere(view store.View, call model.Call, allowed judge.Ruling) judge.Ruling {
	for _, other := range g.workspacesAround(view.Paths, call.Cwd) {
		if judgeAt(view.Policy, other).Judge(call).Effect == model.Allow {
			continue
		}
		return judge.Ruling{Verdict: model.Verdict{
			Effect: model.Ask, Layer: model.LayerWard, Rule: "another workspace",
			Reason: redact.Mask(fmt.Sprintf("It changes a guarded file of the workspace %s, but your hook calls "+
				"the enforcer of %s. If you work in a copy or the folder has moved, your person should run "+
				"`familiar connect` there.", other, view.Paths.Workspace)),
		}}
	}
	return allowed
}

// workspacesAround lists the workspaces, other than ours, at or above a folder. It reads no disk for ours.
func (g Guard) workspacesAround(paths model.Paths, cwd string) []string {
	if !filepath.IsAbs(cwd) || cwd == paths.Workspace {
		return nil
	}
	dir := filepath.Clean(cwd)
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	ours := g.Store.RealWorkspace()
	nested := strings.HasPrefix(dir, ours+"/")
	var others []string
	for ; dir != "/" && !strings.EqualFold(dir, ours); dir = filepath.Dir(dir) {
		if !model.LooksLikeWorkspace(dir) {
			continue
		}
		// A code repository may have a MEMORY.md, and a folder of ours a sample SOUL.md; neither has our hook.
		if !nested && hasIdentity(dir) || connect.HasStrayHook(paths, dir) {
			others = append(others, dir)
		}
	}
	return others
}

func hasIdentity(dir string) bool {
	names := []string{model.SoulFile, model.IdentityFile, model.WardFile, model.HabitsDir}
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}

// judgeAt returns a judge of our guarded names in another folder. The person's rules have been heard already.
func judgeAt(p *store.Policy, workspace string) *judge.Judge {
	config := p.Judge().Config
	config.Paths.Workspace = workspace
	config.Rules = nil
	// The list only finds links to these files, and each one on it costs a look at the disk.
	config.Guarded = slices.DeleteFunc(slices.Clone(config.Guarded), func(path string) bool {
		return config.Class(path) != model.Protected
	})
	return judge.New(config)
}
