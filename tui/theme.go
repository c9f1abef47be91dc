package tui

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"familiar/model/redact"
	"familiar/themes"
)

// skin is a theme as it looks on a dark terminal and on a light one. Both are
// loaded at once, so that the terminal's answer needs no reading.
type skin struct{ dark, light *themes.Theme }

func loadSkin(dir, name string) (skin, error) {
	dark, err := themes.Load(dir, name, true)
	light, _ := themes.Load(dir, name, false)
	return skin{dark, light}, err
}

func (s skin) theme(dark bool) *themes.Theme {
	if dark {
		return s.dark
	}
	return s.light
}

// suit adapts to how many colours the terminal has, and returns the skin to use. That is
// the terminal's own colours if it has none, or only sixteen and the person chose no theme.
func (a *app) suit(s skin, profile colorprofile.Profile) skin {
	if a.indexer = nil; profile == colorprofile.ANSI256 {
		a.indexer = indexer{}
	}
	if profile > colorprofile.ANSI || (profile == colorprofile.ANSI && s.dark.Name != themes.Default) {
		return s
	}
	own, _ := themes.Named("terminal", true)
	return skin{own, own}
}

// pickTheme opens a menu that tries each theme on the whole screen as the cursor reaches it.
func (r *root) pickTheme() tea.Cmd {
	type found struct {
		name string
		skin skin
		err  error
	}
	dir := r.config.dir
	return load(r.app, func(context.Context) (all []found, _ error) {
		for _, name := range themes.List(dir) {
			s, err := loadSkin(dir, name)
			all = append(all, found{name, s, err})
		}
		return all, nil
	}, func(all []found, _ error) tea.Cmd {
		m := &menu{title: "Theme", current: r.theme.Name, undo: func() { r.restyle(r.config.theme(r.dark)) }}
		for _, f := range all {
			t := f.skin.theme(r.dark)
			o := option{label: redact.SafeLine(f.name), preview: func() { r.restyle(t) }, run: func() tea.Cmd { return r.keepTheme(f.name, f.skin) }}
			if f.err != nil {
				o.disabled = redact.SafeLine(f.err.Error())
				o.aside = "does not load"
			} else {
				o.aside = t.Accent.Render("● ") + t.Second.Render("● ") + t.Info.Render("● ") + t.Good.Render("● ") + t.Bad.Render("●")
			}
			m.options = append(m.options, o)
		}
		r.choose(m)
		return nil
	})
}

func (r *root) keepTheme(name string, s skin) tea.Cmd {
	r.config.skin = s
	r.restyle(s.theme(r.dark))
	dir := r.config.dir
	return load(r.app, func(context.Context) (string, error) { return saveTheme(dir, name) }, func(path string, err error) tea.Cmd {
		if err != nil {
			r.fail(fmt.Errorf("the theme is set for this run only: %w", err))
		} else {
			r.say("Saved " + name + " in " + path)
		}
		return nil
	})
}
