//go:build manual

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"familiar/cmd/familiar/internal/cli"
)

// With the tag, `go run -tags manual ./cmd/familiar DIR` writes the man pages and completions
// for a release. Without it, the program does not pay for the generator at each start.
func init() {
	if err := writeManual(rootCommand(cli.NewEnv(buildVersion())), os.Args[len(os.Args)-1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(cli.ExitFailed)
	}
	os.Exit(cli.ExitDone)
}

func writeManual(root *cobra.Command, dir string) error {
	man := filepath.Join(dir, "man")
	completions := filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root.DisableAutoGenTag = true
	escapeMarkdown(root)
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "familiar", Manual: "familiar manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "familiar.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_familiar")),
		root.GenFishCompletionFile(filepath.Join(completions, "familiar.fish"), true),
	)
}

// escapeMarkdown keeps the help's plain text whole, as the generator reads it as Markdown.
func escapeMarkdown(cmd *cobra.Command) {
	cmd.Long = strings.NewReplacer("*", `\*`, "_", `\_`, "<", `\<`).Replace(cmd.Long)
	for _, sub := range cmd.Commands() {
		escapeMarkdown(sub)
	}
}
