package history

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/cmd/familiar/internal/service"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/sandbox"
	"familiar/ward/store"
)

// backupReport is `backup --json`.
type backupReport struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}

// restoreReport is `backup --restore --json`.
type restoreReport struct {
	File   string `json:"file"`
	Events int    `json:"events"`
	// Replaced is where the ledger from before is kept, if there was one.
	Replaced string `json:"replaced,omitempty"`
	// Stopped means that the person must start the enforcer again.
	Stopped bool `json:"enforcer_stopped"`
}

// Backup is `familiar backup`.
func Backup(env *cli.Env) *cobra.Command {
	var restore bool
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the ledger to a file, or put such a copy back",
		Long: `Write one consistent copy of the ledger, also while the enforcer runs: the history,
the stored versions, the review marks and all that waits. Only you can read the
file. Keep it where the agent cannot; ` + "`familiar forget`" + ` does not reach it.
It has neither your logs nor the enforcer's copies of them, so restore a lost
log before you leave this machine's state folder behind.

--restore checks a backup, then makes it the ledger and keeps the present one
aside. It changes no file of the workspace: what differs from the backup's
committed versions waits as drift.`,
		Example: `  familiar backup ~/wren-ledger.db
  familiar backup --restore ~/wren-ledger.db`,
		Args: cli.OneArg("FILE", "it is the backup to write, or with --restore the one to put back"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if sandbox.Inside() {
				return cli.ErrConfined
			}
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			file, err := backupPath(paths, args[0])
			if err != nil {
				return err
			}
			if restore {
				return restoreBackup(cmd.Context(), env, paths, file)
			}
			return writeBackup(cmd.Context(), env, paths, file)
		},
	}
	cmd.Flags().BoolVar(&restore, "restore", false, "make FILE the workspace's ledger")
	env.YesFlag(cmd)
	return cmd
}

// backupPath returns the absolute path of a backup, which need not exist.
func backupPath(paths model.Paths, name string) (string, error) {
	file, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return "", model.Errorf("%s is not an ordinary file", file).WithHint("name a file, such as ~/ledger-backup.db")
	}
	folder, _ := os.Stat(filepath.Dir(file))
	if state, err := os.Stat(paths.State); err == nil && os.SameFile(state, folder) {
		return "", model.Errorf("%s is in the ledger's own folder", file).WithHint("keep a backup somewhere else")
	}
	return file, nil
}

func writeBackup(ctx context.Context, env *cli.Env, paths model.Paths, file string) error {
	if !cli.HasLedger(paths) {
		return model.Errorf("%s has no ledger yet, so there is nothing to back up", paths.Workspace).
			WithHint("`%s status` starts one", env.ProgramLine())
	}
	if err := ledger.AwaitUpgrade(paths.State, cli.UpgradeProgress(ctx)); err != nil {
		return err
	}
	write := func(replace bool) error {
		defer output.Busy("Copying the ledger")()
		return ledger.Backup(paths.State, file, replace)
	}
	err := write(false)
	if errors.Is(err, os.ErrExist) {
		if err := env.Confirm("Replace " + file + "?"); err != nil {
			return model.Errorf("%s exists, so %w", file, err)
		}
		err = write(true)
	}
	if err != nil {
		return err
	}
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if env.Out.WantsJSON {
		return env.Out.JSON(backupReport{File: file, Bytes: info.Size()})
	}
	env.Out.SayIn(output.Green, "✓ the ledger is backed up in %s", file)
	return nil
}

func restoreBackup(ctx context.Context, env *cli.Env, paths model.Paths, file string) error {
	backup, err := store.StageBackup(paths, file, cli.UpgradeProgress(ctx))
	if err != nil {
		return err
	}
	defer backup.Discard()
	if other := backup.Workspace; other != paths.Workspace && store.StillAWorkspace(other) {
		if err := env.Confirm("It is a backup of " + other + ". Use it for this workspace?"); err != nil {
			return model.Errorf("%s is a backup of another workspace, %s, so %w", file, other, err)
		}
	}
	report := restoreReport{File: file, Events: backup.Events}
	report.Stopped, err = service.WhileStopped(ctx, paths, func() (err error) {
		report.Replaced, err = backup.Install(time.Now())
		return err
	})
	if report.Stopped {
		defer env.Out.Note("The enforcer was stopped, so every tool call is refused until you run `%s` again.",
			cli.CommandFor(paths, "enforcer"))
	}
	if err != nil {
		return err
	}
	if env.Out.WantsJSON {
		return env.Out.JSON(report)
	}
	env.Out.SayIn(output.Green, "✓ the ledger is restored from %s, with %s", file, words.Count(report.Events, "event"))
	if report.Replaced != "" {
		env.Out.Say("The one that it replaces is kept as %s, out of the reach of `forget`.", report.Replaced)
	}
	env.Out.Say("Files that have changed since the backup wait in `%s inbox`.", env.ProgramLine())
	return nil
}
