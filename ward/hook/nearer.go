package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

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
	nearer := slices.ContainsFunc(names, func(name string) bool {
		return name != filepath.Base(r.state) && r.isProjectOf(filepath.Join(root, name))
	})
	return nearer && r.Call.Session != wire.SelfTest && !r.isProjectOf(r.state)
}

func (r *run) isProjectOf(state string) bool {
	return slices.ContainsFunc(wired.ReadProjects(state), func(p wired.Project) bool {
		return (p.Harness == r.wired.Name || p.Harness == r.Call.Harness) && r.loadsHooksOf(p.Folder) && p.IsLive()
	})
}

// loadsHooksOf goes by where the session started, and not by where the agent has gone since.
func (r *run) loadsHooksOf(project string) bool {
	sender, _ := harness.Named(r.Call.Harness)
	start, err := filepath.EvalSymlinks(cmp.Or(os.Getenv(sender.ProjectVariable), r.Root, r.Call.Cwd))
	if err != nil || !filepath.IsAbs(start) {
		return false
	}
	return start == project || sender.FindsHooksAbove && wired.RepositoryTop(start) == project
}
