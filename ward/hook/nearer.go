package hook

import (
	"cmp"
	"os"
	"path/filepath"

	"familiar/model"
	"familiar/model/wired"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// standsAside reports whether the session belongs to a nearer familiar: one whose own hook the harness
// also runs, since it was connected to the folder where the session started. Only records
// of connect count, as anyone can put a hook file in a repository.
func (r *run) standsAside() bool {
	root := filepath.Dir(r.state)
	folder, err := os.Open(root)
	if err != nil {
		return false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // any that are missed leave the call with us
	nearest := ""
	for _, name := range names {
		if name != filepath.Base(r.state) {
			nearest = max(nearest, r.projectOf(filepath.Join(root, name)))
		}
	}
	return nearest != "" && r.Call.Session != wire.SelfTest && nearest > r.projectOf(r.state)
}

// projectOf returns the nearest of a familiar's projects whose hook runs in this session, if any.
// They all lie on one path, so the nearer sorts later.
func (r *run) projectOf(state string) string {
	nearest := ""
	for _, p := range wired.ReadProjects(state) {
		if (p.Harness == r.wired.Name || p.Harness == r.Call.Harness) && r.loadsHooksOf(p.Folder) && p.IsLive() {
			nearest = max(nearest, p.Folder)
		}
	}
	return nearest
}

// loadsHooksOf goes by where the session started, and not by where the agent has gone since.
func (r *run) loadsHooksOf(project string) bool {
	sender, _ := harness.Named(r.Call.Harness)
	start, err := filepath.EvalSymlinks(cmp.Or(os.Getenv(sender.ProjectVariable), r.Root, r.Call.Cwd))
	if err != nil || !filepath.IsAbs(start) {
		return false
	}
	return start == project || sender.FindsHooksAbove && model.CheckoutOf(start) == project && isPlainTop(project)
}

// isPlainTop is false for a worktree and for the home folder, where a harness may not look for hooks from below.
func isPlainTop(top string) bool {
	home, _ := filepath.EvalSymlinks(os.Getenv("HOME"))
	return model.IsMainCheckout(top) && top != home
}
