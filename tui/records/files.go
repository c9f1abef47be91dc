package records

import (
	"path"
	"strings"

	"familiar/model"
	"familiar/tui/core"
)

// FileName is the short name of a kept file, safe to show: people.md for memory/people.md.
func FileName(a *core.App, file string) string {
	main := a.Memory.Layout.Main
	folder := path.Dir(main)
	if folder == "." {
		folder = model.LogsDir
	}
	short := strings.TrimPrefix(file, folder+"/")
	if file != main && strings.EqualFold(short, path.Base(main)) { // it would pass for the memory file
		short = file
	}
	return a.SafeLine(short)
}
