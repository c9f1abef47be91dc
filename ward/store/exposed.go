package store

import (
	"os"
	"path"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward"
)

// maxSearchedData passes over a skill's databases and models, which no harness loads as text.
const maxSearchedData = 1 << 20

// Exposed lists the guarded files that hold a secret, each at its first.
func (v View) Exposed() []model.Problem {
	files, _ := v.Guarded()
	masker := v.Secrets.Current()
	problems := []model.Problem{}
	for _, file := range files {
		info, err := os.Stat(v.Disk.Abs(file))
		if err != nil || info.Size() > maxSearchedData && path.Ext(ward.Fold(file)) != ".md" {
			continue
		}
		content, err := v.Disk.Read(file)
		text := model.Text(content)
		if err != nil || strings.Contains(text, "\x00") {
			continue
		}
		if secrets := masker.Find(text); len(secrets) > 0 {
			problems = append(problems, model.Problem{
				File: redact.Mask(file), Line: 1 + strings.Count(text[:secrets[0].Start], "\n"), Field: "secret",
				Message: "holds " + words.Count(len(secrets), "secret") +
					", which the model may read and the ledger keeps",
				Fix: "take it out with `familiar edit`, then erase the stored copies with `familiar forget`",
			})
		}
	}
	return problems
}
