package tui

import (
	"context"
	"errors"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/term"

	"familiar/memory/drafter"
	"familiar/model"
	"familiar/tui/config"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/watch"
	"familiar/ward/wire"
)

// Options says which workspace to open.
type Options struct {
	Paths model.Paths
	// StartEnforcer starts an embedded enforcer. It is called whenever none answers, and may be nil.
	StartEnforcer func(context.Context) error
	// Demo labels the workspace as a throwaway one.
	Demo bool
	// Drafter, if set, is the only drafter on offer.
	Drafter *drafter.Program
}

// ErrNoTerminal means that input or output is not a terminal.
var ErrNoTerminal = model.Errorf("the app needs a terminal").
	WithHint("in a script or a pipe, use `familiar status` or `familiar inbox`")

// framesPerSecond is the most that Bubble Tea draws.
const framesPerSecond = 120

// timeToDraw is how long a frame may take to reach the terminal.
const timeToDraw = 2 * time.Second / framesPerSecond

// Run shows the app until the person quits or ctx ends.
func Run(ctx context.Context, o Options) error {
	settings, err := prepare()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	r := NewModel(ctx, o, settings)
	defer r.Searcher.Close()
	defer r.Visit.Save()
	defer cancel()

	if kept := model.RuntimeOf(o.Paths.Workspace, model.MemoryPath(o.Paths.Workspace)); kept == model.ClaudeCode ||
		kept == model.Codex {
		r.Front = keys.InMemory // such a folder holds nothing else
	}
	program := newProgram(ctx, r)
	// These run as commands so that the terminal is restored if one panics.
	r.feeds = tea.Batch(func() tea.Msg {
		core.KeepConnected(ctx, wire.Socket(o.Paths.PersonSocket), afterFirstFrame(o.StartEnforcer), program.Send)
		return nil
	}, func() tea.Msg {
		watch.New(o.Paths.Workspace, watch.Budget()).Run(ctx, program.Send)
		return nil
	})
	return runProgram(ctx, program)
}

// afterFirstFrame holds back a start that would take a core from the first screen.
func afterFirstFrame(start func(context.Context) error) func(context.Context) error {
	if start == nil {
		return nil
	}
	drawn := time.Now().Add(timeToDraw)
	return func(ctx context.Context) error {
		time.Sleep(time.Until(drawn))
		return start(ctx)
	}
}

func prepare() (config.Config, error) {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return config.Config{}, ErrNoTerminal
	}
	return config.Load(model.ConfigDir(), os.Getenv("FAMILIAR_THEME"))
}

func newProgram(ctx context.Context, m tea.Model) *tea.Program {
	// The size is given early so that the very first frame is a full one.
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		m, _ = m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	}
	return tea.NewProgram(m, tea.WithContext(ctx), tea.WithFPS(framesPerSecond))
}

func runProgram(ctx context.Context, program *tea.Program) error {
	_, err := program.Run()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}
