package sandbox

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model/words"
	"familiar/ward/harness"
)

const (
	// toolchains are what the home's dot-folders hold of programs, their libraries and their plain settings.
	toolchains = `.local/bin .local/lib .local/include .local/pipx .local/share/pipx .local/share/uv/python
		.local/share/uv/tools .local/share/virtualenvs .local/share/pypoetry .virtualenvs .pyenv .conda/envs .pixi/envs
		.python-version .rustup .cargo/bin .cargo/env .goenv .gvm .nvm .volta .fnm .local/share/fnm .nodenv .nvmrc
		.node-version .local/share/pnpm .bun/bin .bun/install/global .deno/bin .yarn/bin .config/yarn/global
		.asdf .tool-versions .local/share/mise .local/state/mise .nix-profile .linuxbrew .rbenv .rvm .gem/ruby
		.local/share/gem/ruby .sdkman .jdks .dotnet/sdk .dotnet/shared .dotnet/host .ghcup .opam .elan .juliaup
		.local/share/claude .local/share/cursor-agent .config/git/ignore .config/git/attributes
		.editorconfig .inputrc .terminfo`
	// toolchainVariables name more of the same, and the certificates that a network may need.
	toolchainVariables = `GOROOT RUSTUP_HOME PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX NVM_DIR JAVA_HOME
		SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE`
	// besidePrograms is what the programs of a bin folder need from the folder above it.
	besidePrograms = "lib lib64 libexec include pyvenv.cfg"
)

// pathsIn returns the absolute paths that a list of variables name.
func pathsIn(variables string) (paths []string) {
	for name := range strings.FieldsSeq(variables) {
		if path := os.Getenv(name); filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// showPart shows a path that is needed, unless that would show the whole home.
func (l *layout) showPart(path string) {
	if _, err := os.Stat(path); err == nil && !within(l.home, realPath(path)) {
		l.view.show(path)
	}
}

// showToolchains shows the known toolchains, what PATH leads to in the home folder, and the agent's program.
func (l *layout) showToolchains(program string) {
	for rel := range strings.FieldsSeq(toolchains) {
		l.showPart(l.inHome(rel))
	}
	for _, path := range pathsIn(toolchainVariables) {
		l.showPart(path)
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(folder) || !l.isInHome(folder) || realPath(folder) == l.home {
			continue
		}
		l.showPart(folder)
		l.showInstallation(realPath(folder))
		entries, _ := os.ReadDir(folder) // PATH may name a folder that is gone
		for _, entry := range entries {
			if entry.Type() == fs.ModeSymlink {
				l.showProgram(filepath.Join(folder, entry.Name()))
			}
		}
	}
	if path, err := exec.LookPath(program); err == nil && filepath.IsAbs(path) {
		l.showProgram(path)
	}
}

func (l *layout) isInHome(path string) bool {
	real, links := trace(path)
	return slices.ContainsFunc(append(links, real), func(step string) bool { return within(step, l.home) })
}

func (l *layout) showProgram(path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
		l.showInstallation(filepath.Dir(realPath(path)))
		l.view.show(path)
	}
}

// showInstallation shows what the programs in a real folder of the home are installed with.
func (l *layout) showInstallation(folder string) {
	if !within(folder, l.home) {
		return
	}
	if above, _, ok := strings.Cut(folder+"/", "/node_modules/"); ok {
		l.showPart(filepath.Join(above, "node_modules"))
	} else if filepath.Base(folder) == "bin" {
		l.showPart(folder)
		for name := range strings.FieldsSeq(besidePrograms) {
			l.showPart(filepath.Join(filepath.Dir(folder), name))
		}
	}
}

// packageStore is a folder into which a toolchain downloads.
type packageStore struct {
	program, folder string
}

func (l *layout) packageStores() []packageStore {
	goPath, _, _ := strings.Cut(cmp.Or(os.Getenv("GOPATH"), l.inHome("go")), ":")
	return []packageStore{
		{"go", filepath.Join(goPath, "pkg")},
		{"go", os.Getenv("GOMODCACHE")},
		{"cargo", l.inHome(".cargo/registry")},
		{"cargo", l.inHome(".cargo/git")},
		{"pnpm", l.inHome(".local/share/pnpm/store")},
		{"yarn", l.inHome(".yarn/berry")},
		{"bun", l.inHome(".bun/install/cache")},
		{"mvn", l.inHome(".m2/repository")},
	}
}

// addPackageStores lets builds download. What is in a store gets run, so the person's own never changes:
// it lies under a layer that ends with the run, or, where bubblewrap has none, a private folder stands in.
func (l *layout) addPackageStores(ctx context.Context, bwrap string) error {
	isOurs := func(folder string) bool {
		real := realPath(folder)
		return !l.isShared(real) && l.view.accessTo(real) != writable && !within(l.paths.Workspace, real)
	}
	// Cargo keeps its locks beside its login.
	if cargo := l.inHome(".cargo"); isInstalled("cargo") && isOurs(cargo) {
		if err := l.addPrivate(".cargo", cargo); err != nil {
			return err
		}
	}
	filled := view{"/": {}}
	var stores []string
	for _, store := range l.packageStores() {
		if filepath.IsAbs(store.folder) && isInstalled(store.program) && isOurs(store.folder) {
			stores = append(stores, store.folder)
			if len(firstEntries(store.folder, 1)) > 0 {
				filled[realPath(store.folder)] = mount{access: layered}
			}
		}
	}
	if len(filled) > 1 {
		if _, err := probe(ctx, bwrap, filled); err != nil {
			clear(filled)
		}
	}
	for _, folder := range stores {
		if m, ok := filled[realPath(folder)]; ok {
			l.view.show(folder)
			l.view[realPath(folder)] = m
		} else if err := l.addPrivate(folder, folder); err != nil {
			return err
		}
	}
	return nil
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// addPrivate puts a folder that persists between confined runs, under a name, in place of the person's own.
func (l *layout) addPrivate(name, folder string) error {
	home := harness.Home{Folder: name}
	// In a folder of ours, the mount needs nothing made in the person's.
	if real := realPath(folder); !isDir(real) && !l.view.shows(real) {
		l.view.show(folder)
		return l.addStandIn(home, real)
	}
	_ = os.MkdirAll(folder, 0o700) // where it cannot be made, nothing is kept
	return l.addHome(home, folder)
}

// setPath sets PATH inside, and has a login shell set it again: the person's start-up files are hidden.
func (l *layout) setPath(path string) error {
	l.settings = append(l.settings, "--setenv", "PATH", path)
	profile := filepath.Join(l.home, ".profile")
	if _, decided := l.view[profile]; decided || l.view[l.home].access != empty {
		return nil
	}
	script, err := l.keep("export PATH=" + words.Shell(path) + "\n")
	l.view[profile] = mount{source: script}
	return err
}
