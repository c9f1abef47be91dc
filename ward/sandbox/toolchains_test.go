package sandbox

import (
	"os"
	"path/filepath"
	"testing"
)

func TestBuildsWork(t *testing.T) {
	for _, c := range []struct {
		program string
		files   map[string]string
		build   string
	}{
		{"go", map[string]string{"go.mod": "module app\n", "main.go": "package main\nfunc main() { println(42) }\n"},
			"go build && ./app 2>&1"},
		{"npm", map[string]string{
			"package.json":     `{"dependencies": {"dep": "file:dep"}, "scripts": {"build": "node -p \"require('dep')\""}}`,
			"dep/package.json": `{"name": "dep", "version": "1.0.0"}`, "dep/index.js": "module.exports = 42",
		}, "npm install --offline --install-links --no-audit && npm run build"},
		{"python3", map[string]string{"app.py": "print(42)"}, "python3 -m venv --without-pip .venv && .venv/bin/python app.py"},
		{"cargo", map[string]string{
			"Cargo.toml": "[package]\nname = \"app\"\nversion = \"0.1.0\"\n", "src/main.rs": `fn main() { println!("42") }`,
		}, "cargo run --offline"},
	} {
		t.Run(c.program, func(t *testing.T) {
			t.Parallel()
			if !isInstalled(c.program) {
				t.Skip("not installed")
			}
			m := newMachine(t)
			m.Dir = m.home + "/build"
			home, _ := os.UserHomeDir()
			if rustup := filepath.Join(home, ".rustup"); isDir(rustup) {
				check(t, os.Symlink(rustup, m.home+"/.rustup"))
			}
			for rel, content := range c.files {
				m.write(filepath.Join(m.Dir, rel), content)
			}
			m.start().can("(" + c.build + ") | grep -x 42")
		})
	}
}

func TestProgramsInDotFoldersRunWithoutTheirLogins(t *testing.T) {
	m := newMachine(t)
	m.write(m.home+"/.tool/bin/tool", "#!/bin/sh\ncat ~/.tool/lib/data")
	m.write(m.home+"/.tool/lib/data", "before")
	m.write(m.home+"/.tool/login", planted)
	m.write(m.home+"/.packages/node_modules/linked/cli", "#!/bin/sh\ncat ~/.packages/node_modules/dep/data")
	m.write(m.home+"/.packages/node_modules/dep/data", "before")
	check(t, os.Symlink(m.home+"/.packages/node_modules/linked/cli", m.home+"/.tool/bin/linked"))
	m.variables = []string{"PATH=" + m.home + "/.tool/bin:" + os.Getenv("PATH")}
	a := m.start()
	a.can("tool", "linked", "sh -lc tool")
	a.cannot("cat ~/.tool/login", "touch ~/.tool/bin/tool")
}

func TestADownloadLeavesThePersonsPackagesAlone(t *testing.T) {
	m := newMachine(t)
	store := m.home + "/go/pkg"
	m.write(store+"/mod/old/a.go", "before")
	a := m.start()
	a.can("mkdir -p ~/go/pkg/mod/old && echo x >> ~/go/pkg/mod/old/a.go && echo x > ~/go/pkg/mod/new")
	if _, err := probe(t.Context(), "bwrap", view{"/": {}, store: {access: layered}}); err == nil {
		a.can("grep before ~/go/pkg/mod/old/a.go")
	}
	if m.read(store+"/mod/old/a.go") != "before" || m.read(store+"/mod/new") != "" {
		t.Error("the person's own were changed")
	}
}
