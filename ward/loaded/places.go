package loaded

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"familiar/model"
	"familiar/ward"
	"familiar/ward/connect"
	"familiar/ward/harness"
)

// Places is where a workspace's harnesses load from, before any import is followed.
type Places struct {
	ward.Loaded
	// importers are the instruction files and folders whose Markdown may import.
	importers []string

	workspace, home string
}

// Find returns the places of a workspace. Those of a harness that is connected for every project
// include its memory of each of projects by name, since that folder may not exist yet.
func Find(paths model.Paths, projects ...string) Places {
	home, _ := os.UserHomeDir()
	p := Places{Loaded: ward.LoadedInProject(), workspace: paths.Workspace, home: realPath(home)}
	p.Nested = paths.Workspace
	for _, h := range harness.All() {
		p.importers = append(p.importers, h.Loads().Importers...)
	}
	connections, _ := connect.Connections(paths) // doctor reports a damaged record
	for _, c := range connections {
		if h, known := harness.Named(c.Harness); known && home != "" {
			p.addUser(h, c, projects)
		}
	}
	for _, list := range []*[]string{&p.Instructions, &p.Memory, &p.Targets, &p.Wiring, &p.importers} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return p
}

func (p *Places) addUser(h harness.Harness, c connect.Connection, projects []string) {
	loads := h.Loads()
	folder := realPath(cmp.Or(c.Folder, loads.Folder(p.home)))
	for _, entry := range loads.User {
		p.Instructions = append(p.Instructions, p.entries(folder, entry)...)
		named := p.locate(folder, entry)
		if real := realPath(named); real != named && !strings.ContainsAny(entry, "*[") {
			p.Targets = append(p.Targets, p.entries(real, "."+slashOf(entry))...)
		}
	}
	for _, entry := range loads.UserImporters {
		p.importers = append(p.importers, p.name(realPath(p.locate(folder, entry)))+slashOf(entry))
	}
	if c.Project != "" {
		projects = nil
	}
	for _, project := range append([]string{c.Project}, projects...) {
		// A harness may compose the accents in a project's path before it names a folder after it.
		for _, spelling := range slices.Compact([]string{project, norm.NFC.String(project)}) {
			for _, entry := range loads.MemoryOf(folder, spelling) {
				p.Memory = append(p.Memory, p.entries(folder, entry)...)
			}
		}
	}
	p.addWiring(h, c, folder)
}

// addWiring notes the user's hook files in the folder that the harness really uses, and the files
// that connect wrote outside the project.
func (p *Places) addWiring(h harness.Harness, c connect.Connection, folder string) {
	byDepth := func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }
	usual := filepath.Dir(slices.MinFunc(h.UserHookFiles, byDepth))
	for _, file := range h.UserHookFiles {
		moved := filepath.Join(folder, strings.TrimPrefix(file, usual))
		p.Wiring = append(p.Wiring, filepath.Join(p.home, file), moved)
	}
	for _, origin := range c.Origins {
		if c.Project == "" || !strings.HasPrefix(origin.Path, c.Project+"/") {
			dir := realPath(filepath.Dir(origin.Path))
			p.Wiring = append(p.Wiring, filepath.Join(dir, filepath.Base(origin.Path)))
		}
	}
}

// entries turns one entry of a harness's list into an entry of the surface. It gives none for
// the workspace itself, as when that is a harness's folder of memory, which has its own rules.
func (p *Places) entries(folder, entry string) []string {
	if rest, inHome := strings.CutPrefix(entry, "~/"); inHome {
		folder = p.home
		entry = rest
	}
	if filepath.IsAbs(entry) {
		folder = realPath(filepath.Dir(entry))
		entry = filepath.Base(entry)
	}
	name := filepath.Join(escapeGlob(folder), entry)
	workspace := escapeGlob(p.workspace)
	if name == workspace || name == workspace+"/*.md" {
		return nil
	}
	return []string{strings.TrimPrefix(name, workspace+"/") + slashOf(entry)}
}

func (p Places) locate(folder, entry string) string {
	if rest, inHome := strings.CutPrefix(entry, "~/"); inHome {
		return filepath.Join(p.home, rest)
	}
	return filepath.Join(folder, entry)
}

// slashOf returns the slash that makes an entry a folder, if it has one.
func slashOf(entry string) string { return entry[len(strings.TrimSuffix(entry, "/")):] }

// name returns what the surface calls a file with this clean absolute path.
func (p Places) name(abs string) string { return strings.TrimPrefix(abs, p.workspace+"/") }

// realPath resolves the symlinks in as much of a path as exists, so that a file has one name.
func realPath(dir string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		return real
	}
	if parent := filepath.Dir(dir); parent != dir && dir != "" {
		return filepath.Join(realPath(parent), filepath.Base(dir))
	}
	return dir
}

func escapeGlob(path string) string {
	if !strings.ContainsAny(path, `\*?[]{}`) {
		return path
	}
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(path)
}
