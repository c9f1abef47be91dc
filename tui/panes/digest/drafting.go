package digest

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/digest"
	"familiar/memory/drafter"
	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/keys"
	"familiar/ward/wire"
)

// drafting chooses the person's model, asks for consent once, and runs it.
type drafting struct {
	app *core.App
	// drafted runs when the enforcer has taken a reply.
	drafted func() tea.Cmd
	// run is nil unless a drafter is at work.
	run *run
	// preparing means that the request is being put together.
	preparing bool
	// agreed stands in for the saved choice for App.Drafter, which is not saved.
	agreed bool
}

// run is one drafter at work.
type run struct {
	name   string
	began  time.Time
	cancel context.CancelFunc
	// part is the request that is being answered, of parts.
	part, parts atomic.Int64
}

func (r *run) progress(elapsed time.Duration) string {
	text := r.name + " is drafting"
	if parts := r.parts.Load(); parts > 1 {
		text += fmt.Sprintf(" part %d of %d", max(r.part.Load(), 1), parts)
	}
	return fmt.Sprintf("%s · %ds", text, int(elapsed.Seconds()))
}

// offer is what could be sent, and to whom.
type offer struct {
	digest   digest.Digest
	material drafter.Material
	// saved is the program that the person has agreed to, or nil.
	saved *drafter.Program
	found []drafter.Program
}

// start runs the saved drafter. With none, or if asked to, it offers those that it finds.
func (d *drafting) start(of digest.Digest, choosing bool) tea.Cmd {
	a := d.app
	only := a.Drafter
	agreed := d.agreed
	configDir := a.ConfigDir
	searcher := a.Searcher
	layout := a.Memory.Layout
	masker := a.Masker
	d.preparing = true
	return core.Load(a, func(ctx context.Context) (o offer, err error) {
		var program drafter.Program
		if only != nil {
			program = *only
			o.found = []drafter.Program{program}
		} else {
			o.found = drafter.Find()
			if program, agreed, err = drafter.Saved(configDir); err != nil {
				return o, err
			}
		}
		if agreed && !choosing {
			o.saved = &program
		}
		o.digest = of
		o.material, err = drafter.Gather(ctx, searcher, layout, of.Entries, masker)
		return o, err
	}, func(o offer, err error) tea.Cmd {
		d.preparing = false
		switch {
		case err != nil:
			a.Toast.Fail(err)
		case o.saved != nil:
			return d.send(*o.saved, o)
		case a.Front != keys.InDigest || a.Dialogs.Top() != nil: // the person has gone on to something else
		case len(o.found) == 0:
			a.Toast.Fail(model.Errorf("no agent or model runner was found on PATH").
				WithHint(`name one in config.toml, as drafter = ["program", "argument"]`))
		default:
			d.choose(o)
		}
		return nil
	})
}

func (d *drafting) choose(o offer) {
	a := d.app
	if len(o.found) == 1 {
		d.ask(o.found[0], o)
		return
	}
	menu := &dialog.Menu{Title: "Which program should draft the digest?"}
	for _, program := range o.found {
		menu.Options = append(menu.Options, dialog.Option{Label: a.SafeLine(program.Name), Run: func() tea.Cmd {
			d.ask(program, o)
			return nil
		}})
	}
	a.Dialogs.Choose(menu)
}

// ask says who will get what. Only a yes saves the choice and sends anything.
func (d *drafting) ask(program drafter.Program, o offer) {
	a := d.app
	configDir := a.ConfigDir
	save := func(context.Context) (wire.None, error) {
		return wire.None{}, drafter.Save(configDir, program)
	}
	question := a.Safe(program.Consent(o.material))
	a.Dialogs.Confirm("Draft with "+a.SafeLine(program.Name)+"?", question, "send it", func() tea.Cmd {
		return core.Load(a, save, func(_ wire.None, err error) tea.Cmd {
			if err != nil {
				a.Toast.Fail(fmt.Errorf("nothing was sent, as the choice cannot be saved: %w", err))
				return nil
			}
			d.agreed = true
			return d.send(program, o)
		})
	})
}

// send is no write, so that neither the next key nor quitting waits for the model.
func (d *drafting) send(program drafter.Program, o offer) tea.Cmd {
	a := d.app
	paths := a.Paths
	cancelled, cancel := context.WithCancel(context.Background())
	r := &run{name: program.Name, began: a.Now(), cancel: cancel}
	d.run = r
	return core.Load(a, func(ctx context.Context) (got draft, _ error) {
		defer context.AfterFunc(ctx, cancel)()
		reply, err := program.Run(cancelled, paths, o.material.Requests(), func(part, parts int) {
			r.parts.Store(int64(parts))
			r.part.Store(int64(part))
		})
		if err == nil {
			got.params, got.dropped, err = o.digest.Draft(reply, program.Name)
		}
		return got, err
	}, func(got draft, err error) tea.Cmd {
		cancel()
		if d.run != r {
			return nil
		}
		d.run = nil
		if err != nil {
			return d.failed(err)
		}
		return d.store(got, program.Name)
	})
}

// draft is a reply that has been read.
type draft struct {
	params  wire.DigestParams
	dropped int
}

func (d *drafting) store(got draft, name string) tea.Cmd {
	return core.Load(d.app, core.Request(d.app, wire.DecideDigest, got.params), func(_ wire.Receipt, err error) tea.Cmd {
		if err != nil {
			return d.failed(err)
		}
		message := "The digest is drafted, by " + name
		if got.dropped > 0 {
			message += "; " + words.Count(got.dropped, "change") + " dropped"
		}
		d.app.Toast.Done(message)
		return d.drafted()
	})
}

func (d *drafting) failed(err error) tea.Cmd {
	d.app.Toast.Fail(fmt.Errorf("not drafted, so the cards are as they were: %w", err))
	return nil
}

func (d *drafting) cancel() {
	d.run.cancel()
	d.run = nil
	d.app.Toast.Done("Drafting cancelled; the cards are as they were")
}
