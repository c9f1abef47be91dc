package tui

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"familiar/model/redact"
	"familiar/themes"
	"familiar/tui/config"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/ui"
)

// appearance keeps the theme in step with the terminal's background and its number of colours.
type appearance struct {
	look   *ui.Look
	themes config.ThemePair
	// light is the terminal's own background, as far as it has said.
	light   bool
	profile colorprofile.Profile
}

// follow takes the terminal's reports about itself.
func (a *appearance) follow(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BackgroundColorMsg:
		// With a theme that paints the background, the answer may be our own paint.
		if a.look.Theme.Background != nil {
			return
		}
		a.light = !msg.IsDark()
	case tea.ColorProfileMsg:
		a.profile = msg.Profile
		// The terminal's own colours serve if it has none, or only sixteen and no theme was chosen.
		chosen := a.themes.Dark.Name != themes.Default
		if a.profile < colorprofile.ANSI || (a.profile == colorprofile.ANSI && !chosen) {
			own, _ := themes.Named("terminal", true)
			a.themes = config.ThemePair{Dark: own, Light: own}
		}
	}
	a.apply()
}

func (a *appearance) apply() { a.look.Restyle(a.suited(a.themes)) }

// suited is a theme as this terminal can show it.
func (a *appearance) suited(s config.ThemePair) *themes.Theme {
	theme := s.For(!a.light)
	if a.profile == colorprofile.ANSI256 {
		return theme.In256Colours()
	}
	return theme
}

// pickTheme opens a menu that tries each theme on the whole screen as the cursor reaches it.
func (r *Model) pickTheme() tea.Cmd {
	type found struct {
		name string
		skin config.ThemePair
		err  error
	}
	dir := r.config.Dir
	return core.Load(r.App, func(context.Context) (all []found, _ error) {
		for _, name := range themes.List(dir) {
			s, err := config.LoadTheme(dir, name)
			all = append(all, found{name, s, err})
		}
		return all, nil
	}, func(all []found, _ error) tea.Cmd {
		m := &dialog.Menu{Title: "Theme", Current: r.Theme.Name, Undo: r.appearance.apply}
		for _, f := range all {
			t := r.appearance.suited(f.skin)
			o := dialog.Option{
				Label: redact.SafeLine(f.name), Preview: func() { r.Restyle(t) },
				Run: func() tea.Cmd { return r.keepTheme(f.name, f.skin) },
			}
			if f.err != nil {
				o.Disabled = redact.SafeLine(f.err.Error())
				o.Aside = "does not load"
			} else {
				o.Aside = t.Accent.Render("● ") + t.Second.Render("● ") + t.Info.Render("● ") +
					t.Good.Render("● ") + t.Bad.Render("●")
			}
			m.Options = append(m.Options, o)
		}
		r.Dialogs.Choose(m)
		return nil
	})
}

func (r *Model) keepTheme(name string, s config.ThemePair) tea.Cmd {
	r.appearance.themes = s
	r.appearance.apply()
	dir := r.config.Dir
	return core.Load(r.App, func(context.Context) (string, error) { return config.SaveTheme(dir, name) },
		func(path string, err error) tea.Cmd {
			if err != nil {
				r.Toast.Fail(fmt.Errorf("the theme is set for this run only: %w", err))
			} else {
				r.Toast.Done("Saved " + name + " in " + path)
			}
			return nil
		})
}
