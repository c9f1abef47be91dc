package doctor

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// Explain is `familiar explain`.
func Explain(env *cli.Env) *cobra.Command {
	call := model.Call{Tool: "Bash", Kind: model.ToolShell}
	cmd := &cobra.Command{
		Use:   "explain -- COMMAND",
		Short: "Say what the enforcer would make of a shell command, and why",
		Long: `Say whether the enforcer would allow a shell command, deny it or ask you, and by
which rule. The command is not run and nothing is recorded. The status is 0
whatever the verdict. Put a pipe or a list in quotes, as one argument.`,
		Example: `  familiar explain -- git push --force
  familiar explain -- 'cat notes.md | tee SOUL.md'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if call.Command = commandLine(args); strings.TrimSpace(call.Command) == "" {
				return cli.Usagef("COMMAND is missing").
					WithHint("try: familiar explain -- git push")
			}
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			if call.Cwd, err = judgedFolder(paths.Workspace, call.Cwd); err != nil {
				return err
			}
			verdict, err := wire.Explain.Call(cmd.Context(), env.PersonAt(paths), call)
			if err != nil {
				return err
			}
			if env.Out.WantsJSON {
				return env.Out.JSON(verdict)
			}
			styles := map[model.Effect]output.Style{
				model.Allow: output.Green, model.Deny: output.Red, model.Ask: output.Yellow,
			}
			env.Out.SayIn(styles[verdict.Effect], "%s", verdict.Effect)
			env.Out.Fields([][]string{
				{"layer", string(verdict.Layer)}, {"rule", verdict.Rule}, {"reason", verdict.Reason},
			})
			return nil
		},
	}
	cmd.Flags().StringVar(&call.Cwd, "cwd", "",
		"judge it as run in `DIR` (default: here, if inside the workspace, else its root)")
	return cmd
}

// commandLine takes one argument as a command line. Of several, it quotes again those that
// must have been quoted to be one word, and leaves a lone | or ~ its meaning.
func commandLine(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	quoted := make([]string, len(args))
	for i, word := range args {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\()") {
			word = words.Shell(word)
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}

func judgedFolder(workspace, given string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	here := cli.WorkingFolder()
	if rel, err := filepath.Rel(workspace, here); err == nil && filepath.IsLocal(rel) {
		return here, nil
	}
	return workspace, nil
}
