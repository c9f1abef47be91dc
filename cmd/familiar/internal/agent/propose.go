package agent

import (
	"fmt"
	"os"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
	"familiar/ward/patch"
	"familiar/ward/wire"
)

// Propose is `familiar propose`.
func Propose(env *cli.Env) *cobra.Command {
	var socket string
	var params wire.ProposeParams
	var from, patchFile string
	var remove bool
	cmd := &cobra.Command{
		Use:   "propose [PATH] --why TEXT",
		Short: "Propose a change to editable files",
		Long: `Propose new content for a file, its deletion, or a patch to several files, which
apply together or not at all. PATH and the names in a patch are relative to the
workspace. A patch is a unified diff or an apply_patch envelope. The status is 0
only if it now waits.`,
		Example: `  familiar propose TOOLS.md --from /tmp/TOOLS.md --why "Three fetches failed and worked later"
  diff -u -L TOOLS.md -L TOOLS.md TOOLS.md /tmp/TOOLS.md | familiar propose --patch - --why "Retry twice"
  familiar propose skills/old/SKILL.md --delete --why "Unused since March"`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch byPatch := cmd.Flags().Changed("patch"); {
			case byPatch && len(args) > 0:
				return cli.Usagef("a patch names its own files: leave out %s", args[0])
			case byPatch:
				params.Edits, err = readPatch(patchFile)
			case len(args) == 0:
				return cli.Usagef("PATH is missing").
					WithHint("name the file to change, such as TOOLS.md")
			case remove:
				params.Edits = []model.Edit{{Path: args[0], Op: model.EditDelete}}
			default:
				params.Edits = []model.Edit{{Path: args[0], Op: model.EditWrite, Executable: isProgram(from)}}
				params.Edits[0].Content, err = readProposed(from)
			}
			if err != nil {
				return err
			}
			outcome, err := call(cmd.Context(), env, socket, wire.Propose, params)
			if err != nil {
				return err
			}
			return printOutcome(env, outcome, model.Waiting)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "take PATH's new content from `FILE`, or - for standard input")
	cmd.Flags().StringVar(&patchFile, "patch", "", "take a patch from `FILE`, or - for standard input")
	cmd.Flags().BoolVar(&remove, "delete", false, "propose to delete PATH")
	cmd.Flags().StringVar(&params.Why, "why", "", "your reason, as `TEXT` for the person")
	cmd.Flags().StringVar(&params.Title, "title", "", "a short `TEXT` for the list (default: from the reason)")
	cmd.Flags().StringVar(&params.Session, "session", "", "the agent session's `ID`")
	cmd.MarkFlagsOneRequired("from", "patch", "delete")
	cmd.MarkFlagsMutuallyExclusive("from", "patch", "delete")
	_ = cmd.MarkFlagRequired("why")
	socketFlag(cmd, &socket)
	return cmd
}

func isProgram(name string) bool {
	info, err := os.Stat(name)
	return name != "-" && err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0
}

// readProposed refuses what JSON could not carry unchanged.
func readProposed(name string) (string, error) {
	content, err := cli.ReadInput(name, model.MaxProposalBytes)
	if err != nil {
		return "", err
	}
	text := model.Text(content)
	if !utf8.ValidString(text) {
		return "", model.Errorf("%s is not UTF-8 text", name).
			WithHint("save it as UTF-8 and propose it again")
	}
	return text, nil
}

func readPatch(name string) ([]model.Edit, error) {
	text, err := readProposed(name)
	if err != nil {
		return nil, err
	}
	edits, err := patch.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return edits, nil
}
