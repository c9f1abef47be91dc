package enforcer_test

import (
	"os"
	"path/filepath"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

// BenchmarkRuling times a ruling over the socket, with the looks at the disk that find a move or a copy.
func BenchmarkRuling(b *testing.B) {
	r := warded(b).start()
	project := filepath.Join(b.TempDir(), "code", "app")
	r.ok(os.MkdirAll(project, 0o755))
	for name, cwd := range map[string]string{"in the workspace": r.Paths.Workspace, "in a project": project} {
		b.Run(name, func(b *testing.B) {
			build := model.Call{Cwd: cwd, Tool: "Bash", Kind: model.ToolShell, Command: "make"}
			for b.Loop() {
				if verdict, err := wire.Explain.Call(b.Context(), r.person, build); verdict.Effect != model.Allow {
					b.Fatal(verdict, err)
				}
			}
		})
	}
}
