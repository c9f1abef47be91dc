package judge

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"familiar/model"
)

const (
	// maxDirs is how many folders the shell is believed to be in at once.
	maxDirs = 8
	// maxTurns is how many turns of a loop are all judged; later ones only if their item matters.
	maxTurns = 24
)

// shell is the state of the shell as the command is followed.
type shell struct {
	scope
	vars map[string][]string
	// shadowed lets a subshell's assignments be undone.
	shadowed  []binding
	functions map[string]*function
	declared  []*function
	// files, links and folders are what the command has made so far, by absolute path.
	files   map[string]*pipe
	links   map[string]string
	folders map[string]bool
	// captured are the outputs of all substitutions so far.
	captured []*pipe
	// steering is a variable set in the command that changes which programs run.
	steering string
	dotGlob  bool
}

// scope is the part of the state that a subshell gets a copy of.
type scope struct {
	// dirs are the folders that the shell may be in: more than one after a cd that may not happen.
	dirs []string
	// before is where the shell still is if the last cd failed.
	before []string
	// skipped is where it still is if a test kept the last cd from running.
	skipped []string
	// pushed is the stack of pushd.
	pushed [][]string
	// params are $0, $1 and so on; nil if not known.
	params        []string
	stdin, stdout *pipe
	// uncertain is set in a branch that may not be taken, and forked in a pipe or the background.
	uncertain, forked bool
}

type binding struct {
	name   string
	values []string
	wasSet bool
}

type function struct {
	body            *syntax.Stmt
	called, running bool
}

func (h *hearing) parse(text string) (*syntax.File, error) {
	parser := h.parsers.Get().(*syntax.Parser)
	defer h.parsers.Put(parser)
	return parser.Parse(strings.NewReader(text), "")
}

// commandLine judges the whole text of a shell call.
func (h *hearing) commandLine(text string) {
	if strings.ContainsAny(text, "\x00"+anyRun+anyChar+anyOfSet+unknown) {
		h.ask(ruleUnparsed, `The command holds raw control bytes. Write them as escapes, such as $'\x01'.`)
	}
	h.script(text)
	// The harness's shell may live on, and a later call may use what this one only defines.
	for i := 0; i < len(h.declared); i++ {
		if h.busy = true; !h.declared[i].called {
			h.subshell(func() { h.callFunction(h.declared[i], nil) })
		}
	}
	if slices.ContainsFunc(h.commands, func(c *command) bool { return c.acknowledges }) && !h.isLoneAcknowledgment() {
		h.busy = true
	}
}

func (h *hearing) isLoneAcknowledgment() bool {
	last := len(h.commands) - 1
	return last >= 0 && h.commands[last].acknowledges && len(h.captured) == 0 &&
		!slices.ContainsFunc(h.commands[:last], func(c *command) bool { return !c.wraps })
}

// script judges shell text in the current shell.
func (h *hearing) script(text string) {
	if !h.spend(len(text) + stepCost) {
		return
	}
	file, err := h.parse(plain(text))
	if err == nil {
		h.list(file.Stmts)
		return
	}
	h.busy = true
	if strings.Contains(err.Error(), "nesting is deeper") {
		h.tooDeep()
		return
	}
	h.ask(ruleUnparsed, "The command cannot be parsed as bash (%s). Mend it, or write it more simply.", shown(err.Error()))
	// A shell runs the lines before the fault, and a denial among them must not become a question.
	var whole []*syntax.Stmt
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(plain(text))) {
		if err != nil {
			break
		}
		whole = append(whole, stmt)
	}
	h.list(whole)
}

func (h *hearing) list(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		h.settle()
		h.statement(stmt)
	}
}

// settle allows for a cd that fails or is skipped, when the next command runs either way.
func (h *hearing) settle() {
	if h.before != nil && slices.ContainsFunc(h.dirs, func(dir string) bool { return !isUnknown(dir) && !h.isFolder(dir) }) {
		h.mayBeIn(h.before)
	}
	h.mayBeIn(h.skipped)
	h.before = nil
	h.skipped = nil
}

func (h *hearing) mayBeIn(dirs []string) {
	for _, dir := range dirs {
		if !slices.Contains(h.dirs, dir) && (len(h.dirs) < maxDirs || dir == h.Paths.Workspace) {
			h.dirs = append(slices.Clip(h.dirs), dir)
		}
	}
}

// subshell runs body and then forgets what it did to the shell.
func (h *hearing) subshell(body func()) {
	outer := h.scope
	mark := len(h.shadowed)
	body()
	h.unbind(h.shadowed[mark:])
	h.scope = outer
	h.shadowed = h.shadowed[:mark]
}

func (h *hearing) unbind(shadowed []binding) {
	for _, b := range slices.Backward(shadowed) {
		if delete(h.vars, b.name); b.wasSet {
			h.vars[b.name] = b.values
		}
	}
}

// maybe runs a branch that may not be taken.
func (h *hearing) maybe(body func()) {
	dirs := h.dirs
	uncertain := h.uncertain
	h.uncertain = true
	body()
	h.uncertain = uncertain
	h.mayBeIn(dirs)
}

// capture judges a substitution and returns its output.
func (h *hearing) capture(stmts []*syntax.Stmt) *pipe {
	out := &pipe{}
	if h.enter() {
		defer h.leave()
		h.subshell(func() {
			h.stdout = out
			h.list(stmts)
		})
	}
	h.captured = append(h.captured, out)
	return out
}

func (h *hearing) set(name string, values ...string) {
	old, wasSet := h.vars[name]
	if h.uncertain && len(old) == 1 && h.matters(h.here(old[0])) && old[0] != "" && name != "OLDPWD" {
		// Either value may hold afterwards, so keep the one that could do harm.
		return
	}
	h.bind(name, old, wasSet, values)
}

func (h *hearing) bind(name string, old []string, wasSet bool, values []string) {
	if h.vars == nil {
		h.vars = map[string][]string{}
	}
	h.shadowed = append(h.shadowed, binding{name, old, wasSet})
	h.vars[name] = values
}

func (h *hearing) assign(a *syntax.Assign) {
	if a.Index != nil {
		h.substitutions(a.Index)
	}
	switch {
	case a.Name == nil:
		for _, field := range h.fields(a.Value) {
			if name, value, ok := strings.Cut(field, "="); ok {
				h.set(name, value)
			}
		}
	case a.Array != nil:
		var values []string
		if a.Append {
			values = slices.Clone(h.vars[a.Name.Value])
			h.spend(len(values))
		}
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				h.substitutions(element.Index)
			}
			if element.Value != nil {
				values = append(values, h.fields(element.Value)...)
			}
		}
		h.set(a.Name.Value, values...)
	case a.Append:
		if value := strings.Join(h.variable(a.Name.Value), " ") + h.text(a.Value); h.spend(len(value)) {
			h.set(a.Name.Value, value)
		}
	case !a.Naked:
		h.set(a.Name.Value, h.text(a.Value))
	}
	if a.Name != nil {
		h.noteSteering(a.Name.Value)
	}
}

// noteSteering notes a variable that can make a harmless program run another.
func (h *hearing) noteSteering(name string) {
	if name == "PATH" || name == "BASH_ENV" || hasAnyPrefix(name, "LD_", "DYLD_", "GIT_", "LESS", "RIPGREP_") || strings.HasSuffix(name, "PAGER") {
		h.busy = true
		h.steering = name
	}
}

func (h *hearing) statement(stmt *syntax.Stmt) {
	if !h.spend(stepCost) {
		return
	}
	if stmt.Background {
		h.subshell(func() {
			h.forked = true
			h.redirected(stmt)
		})
		return
	}
	h.redirected(stmt)
}

func (h *hearing) redirected(stmt *syntax.Stmt) {
	stdin := h.stdin
	stdout := h.stdout
	for _, redirect := range stmt.Redirs {
		h.redirect(redirect)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
		if stdout != nil && h.stdin != stdin {
			// As in $(<file).
			h.run([]string{"cat"}, nil)
		}
	case *syntax.CallExpr:
		h.simple(cmd)
	case *syntax.BinaryCmd:
		h.binary(cmd)
	default:
		if h.enter() {
			h.compound(cmd)
			h.leave()
		}
	}
	h.stdin = stdin
	h.stdout = stdout
}

func (h *hearing) redirect(r *syntax.Redirect) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		h.stdin = h.fedBy(func() string { return h.hereDocument(r) })
		return
	case syntax.WordHdoc:
		h.stdin = h.fedBy(func() string { return h.text(r.Word) + "\n" })
		return
	}
	for _, name := range h.fields(r.Word) {
		switch {
		case r.Op == syntax.RdrIn:
			h.read(name)
			h.stdin = h.contentOf(name)
		case r.Op == syntax.DplIn, r.Op == syntax.DplOut && strings.Trim(name, "0123456789-") == "":
		default:
			h.change(name, writing)
			if r.N == nil || r.N.Value == "1" {
				h.stdout = h.writingTo(name, r.Op == syntax.AppOut)
			}
		}
	}
}

func (h *hearing) hereDocument(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	body := r.Hdoc.Lit()
	if delimiter := r.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		b := fieldBuilder{whole: true}
		h.expand(&b, r.Hdoc.Parts, true)
		b.end()
		body = strings.Join(b.fields, " ")
	}
	if !h.spend(len(body)) || r.Op == syntax.Hdoc {
		return body
	}
	var unindented strings.Builder
	for line := range strings.Lines(body) {
		unindented.WriteString(strings.TrimLeft(line, "\t"))
	}
	return unindented.String()
}

func (h *hearing) simple(call *syntax.CallExpr) {
	mark := len(h.captured)
	argv := h.fields(call.Args...)
	substituted := h.captured[mark:]
	if len(argv) == 0 {
		for _, a := range call.Assigns {
			h.assign(a)
		}
		return
	}
	// These hold for one command and all that it starts.
	mark = len(h.shadowed)
	for _, a := range call.Assigns {
		h.assign(a)
	}
	defer h.unbind(slices.Clone(h.shadowed[mark:]))
	if f := h.functions[argv[0]]; f != nil {
		h.callFunction(f, argv)
	} else {
		h.run(argv, substituted)
	}
}

func (h *hearing) callFunction(f *function, argv []string) {
	if f.running && h.forked {
		h.deny(model.LayerBuiltin, ruleDestroy, "This function starts copies of itself without end, which would bring the system down.")
	}
	if f.running {
		return
	}
	params := h.params
	forked := h.forked
	h.params = argv
	h.forked = false
	f.called = true
	f.running = true
	h.statement(f.body)
	h.params = params
	h.forked = forked
	f.running = false
}
