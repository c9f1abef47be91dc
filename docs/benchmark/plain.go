package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
)

var (
	wordPattern     = regexp.MustCompile(`[\pL\pN]+`)
	unspacedPattern = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]+`)
)

// plainRanker is SQLite's own BM25 over Porter stems, for any word of the question.
func plainRanker(entries []memory.Entry) (_ ranker, done func()) {
	db := must(sql.Open("sqlite", ":memory:"))
	tx := must(db.Begin())
	must(tx.Exec(`CREATE VIRTUAL TABLE entries USING fts5(text, tokenize = 'porter unicode61')`))
	for i, e := range entries {
		text := inPairs(e.Heading + " " + e.Speaker + " " + e.Text)
		must(tx.Exec(`INSERT INTO entries (rowid, text) VALUES (?, ?)`, i, text))
	}
	return func(question string) (found []memory.Entry) {
		anyWord := `"` + strings.Join(wordPattern.FindAllString(inPairs(question), -1), `" OR "`) + `"`
		rows := must(tx.Query(`SELECT rowid FROM entries(?) ORDER BY rank LIMIT ?`, anyWord, resultsAsked))
		defer rows.Close()
		for rows.Next() {
			var i int
			check(rows.Scan(&i))
			found = append(found, entries[i])
		}
		check(rows.Err())
		return found
	}, func() { check(tx.Rollback()); check(db.Close()) }
}

// inPairs cuts Chinese, Japanese and Korean into pairs of characters, without which FTS5 finds next to nothing.
func inPairs(text string) string {
	return unspacedPattern.ReplaceAllStringFunc(text, func(run string) string {
		characters := []rune(run)
		var pairs []string
		for i := range max(len(characters)-1, 1) {
			pairs = append(pairs, string(characters[i:min(i+2, len(characters))]))
		}
		return " " + strings.Join(pairs, " ") + " "
	})
}

// entriesOf returns the entries of the memory file, the topic files and the logs.
func entriesOf(workspace string) (entries []memory.Entry) {
	read := func(source memory.Source) {
		for _, file := range source.Files() {
			if content, err := os.ReadFile(filepath.Join(workspace, file)); err == nil {
				entries = append(entries, source.Parse(file, content).Entries...)
			}
		}
	}
	read(notes.LayoutOf(workspace, model.MemoryPath(workspace)))
	days, _ := logs.List(workspace)
	for _, source := range logs.Sources(workspace, days) {
		read(source)
	}
	return entries
}
