// Package demo runs a throwaway familiar. Its files are invented and its agent
// is a script, but all that happens to it is a real request to a real enforcer.
// Begin with Start; past.go has what happened before it opens, and agent.go the live agent.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/gates"
	"familiar/ward/wire"
)

//go:embed all:workspace logs.txtar
var files embed.FS

const (
	day = 24 * time.Hour
	// reach is how many days from today a date in the files may be.
	reach = 21
	// pace is the time between the stand-in agent's steps.
	pace = 3 * time.Second
)

// Demo is a familiar in a temporary folder, with an enforcer in this process.
type Demo struct {
	Paths model.Paths

	folder  string
	agent   *standIn
	cancel  context.CancelFunc
	running sync.WaitGroup
	// behind is how far the enforcer's clock is set back while the past is played.
	behind atomic.Int64
}

// Start returns a demo with three weeks behind it and its stand-in agent at work. Stop it to remove it.
func Start(ctx context.Context, version string) (*Demo, error) {
	ctx, cancel := context.WithCancel(ctx)
	d := &Demo{cancel: cancel}
	if err := d.prepare(ctx, version); err != nil {
		return nil, errors.Join(fmt.Errorf("the demo cannot start: %w", err), d.Stop())
	}
	d.running.Go(func() {
		for model.Pause(ctx, pace) {
			// The person may have changed anything by now. Like any agent, it tries again later.
			_ = d.agent.step(ctx)
		}
	})
	return d, nil
}

// Stop ends the agent and the enforcer, and removes all that the demo made.
func (d *Demo) Stop() error {
	d.cancel()
	d.running.Wait()
	return errors.Join(os.RemoveAll(d.Paths.Sockets), os.RemoveAll(d.folder))
}

func (d *Demo) prepare(ctx context.Context, version string) (err error) {
	if d.folder, err = os.MkdirTemp("", "familiar-demo-"); err != nil {
		return err
	}
	folder, err := filepath.Abs(d.folder)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return err
	}
	d.Paths = model.LocateIn(filepath.Join(folder, "state"), filepath.Join(folder, "fennel"))
	if err := unpack(d.Paths.Workspace, time.Now()); err != nil {
		return err
	}
	d.behind.Store(int64(reach * day))
	if err := d.serve(ctx, version); err != nil {
		return err
	}
	d.agent = newStandIn(d.Paths)
	return d.playThePast(ctx)
}

// serve returns once the enforcer listens.
func (d *Demo) serve(ctx context.Context, version string) error {
	started := make(chan error, 2)
	d.running.Go(func() {
		started <- enforcer.Serve(ctx, enforcer.Options{
			Paths: d.Paths, Mode: wire.Service, Version: version, Runner: standInProbe,
			Now:       func() time.Time { return time.Now().Add(-time.Duration(d.behind.Load())) },
			Listening: func() { started <- nil },
		})
	})
	return <-started
}

// probeScript answers an identity probe from the trial copy's IDENTITY.md, where a real ward would ask a model.
const probeScript = `echo "(scripted stand-in)"; ` +
	`sed -n "s/.*Name:\*\*/I am/p; s/.*Person:\*\*/and I belong to/p" IDENTITY.md`

// standInProbe needs no sandbox, as it runs no proposed code: it refuses all but probeScript.
func standInProbe(ctx context.Context, dir string, argv []string, _ bool) (*exec.Cmd, error) {
	if !slices.Equal(argv, []string{"/bin/sh", "-c", probeScript}) {
		return nil, gates.ErrCannotConfine
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	return cmd, nil
}

// unpack writes the workspace, with its dates counted from today.
func unpack(workspace string, today time.Time) error {
	pairs := []string{"{probe}", probeScript}
	for days := -reach; days <= reach; days++ {
		placeholder := strings.Replace(fmt.Sprintf("{%+d}", days), "+0", "0", 1)
		pairs = append(pairs, placeholder, today.AddDate(0, 0, days).Format(time.DateOnly))
	}
	filled := strings.NewReplacer(pairs...)
	write := func(name string, content []byte) error {
		path := filepath.Join(workspace, filled.Replace(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(path, []byte(filled.Replace(string(content))), 0o644)
	}
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		if rel, ok := strings.CutPrefix(name, "workspace/"); ok {
			return write(rel, content)
		}
		for _, log := range txtar.Parse(content).Files {
			if err := write(log.Name, log.Data); err != nil {
				return err
			}
		}
		return nil
	})
}
