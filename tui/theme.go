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

// appearance keeps the theme in step with the terminal's background and its number of colours.
type appearance struct {
	look *look
	skin skin
	// light is the terminal's own background, as far as it has said.
	light   bool
	profile colorprofile.Profile
}

// follow takes the terminal's reports about itself.
func (a *appearance) follow(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BackgroundColorMsg:
		// With a theme that paints the background, the answer may be our own paint.
		if a.look.theme.Background != nil {
			return
		}
		a.light = !msg.IsDark()
	case tea.ColorProfileMsg:
		a.profile = msg.Profile
		// The terminal's own colours serve if it has none, or only sixteen and no theme was chosen.
		chosen := a.skin.dark.Name != themes.Default
		if a.profile < colorprofile.ANSI || (a.profile == colorprofile.ANSI && !chosen) {
			own, _ := themes.Named("terminal", true)
			a.skin = skin{own, own}
		}
	}
	a.apply()
}

func (a *appearance) apply() { a.look.restyle(a.suited(a.skin)) }

// suited is a theme as this terminal can show it.
func (a *appearance) suited(s skin) *themes.Theme {
	theme := s.theme(!a.light)
	if a.profile == colorprofile.ANSI256 {
		return theme.In256Colours()
	}
	return theme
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
		m := &menu{title: "Theme", current: r.theme.Name, undo: r.appearance.apply}
		for _, f := range all {
			t := r.appearance.suited(f.skin)
			o := option{label: redact.SafeLine(f.name), preview: func() { r.restyle(t) }, run: func() tea.Cmd { return r.keepTheme(f.name, f.skin) }}
			if f.err != nil {
				o.disabled = redact.SafeLine(f.err.Error())
				o.aside = "does not load"
			} else {
				o.aside = t.Accent.Render("● ") + t.Second.Render("● ") + t.Info.Render("● ") + t.Good.Render("● ") + t.Bad.Render("●")
			}
			m.options = append(m.options, o)
		}
		r.dialogs.choose(m)
		return nil
	})
}

func (r *root) keepTheme(name string, s skin) tea.Cmd {
	r.appearance.skin = s
	r.appearance.apply()
	dir := r.config.dir
	return load(r.app, func(context.Context) (string, error) { return saveTheme(dir, name) }, func(path string, err error) tea.Cmd {
		if err != nil {
			r.toast.fail(fmt.Errorf("the theme is set for this run only: %w", err))
		} else {
			r.toast.say("Saved " + name + " in " + path)
		}
		return nil
	})
}
