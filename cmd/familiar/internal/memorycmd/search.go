package memorycmd

import (
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory/recall"
	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

func searchCommand(env *cli.Env) *cobra.Command {
	const best, screenful = 10, 50
	var query recall.Query
	var index bool
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Ask a question of MEMORY.md, the topic files and every log",
		Long: `Show the entries that best answer a question or some keywords, the best first.
Any form of a word counts, a date such as "last week" or "in March" favours the
logs of those days, and words in double quotes are a phrase.

With --exact, list the entries that have every word as typed, in any letter case:
the notes first, then the logs from the newest day back.`,
		Example: `  familiar memory search why did we replace the shed roof
  familiar memory search '"early train"' last week --json
  familiar memory search --exact felt`,
		Args: func(_ *cobra.Command, args []string) error {
			if index && len(args) > 0 {
				return cli.Usagef("--index takes no QUERY").WithHint("leave out one or the other")
			} else if index {
				return nil
			}
			query.Text = strings.Join(args, " ")
			if strings.Trim(query.Text, " \t\n\"") == "" {
				return cli.Usagef("QUERY is missing").
					WithHint("say what to look for: familiar memory search shed roof")
			}
			return wire.CheckQuery(query.Text)
		},
	}
	cmd.RunE = withCurator(env, func(c curator, _ []string) error {
		switch {
		case index:
			return runIndex(c)
		case query.Limit < 0:
			return cli.Usagef("--limit is %d", query.Limit).WithHint("give a count, or 0 for all")
		case !query.Exact || cmd.Flags().Changed("limit"):
		case c.out.WantsJSON:
			query.Limit = 0
		default:
			query.Limit = screenful
		}
		return runSearch(c, query)
	})
	cmd.Flags().IntVarP(&query.Limit, "limit", "n", best,
		"show at most `N` results, or all for 0; --exact shows 50, or all with --json")
	cmd.Flags().BoolVar(&query.Exact, "exact", false, "list every literal match, the newest first")
	cmd.Flags().BoolVar(&index, "index", false, "search for nothing, and wait until the index is up to date")
	return cmd
}

func runSearch(c curator, query recall.Query) error {
	debug.SetGCPercent(400) // most searches then end before the first collection
	paths, err := c.env.Paths()
	if err != nil {
		return err
	}
	// The search and the masking share one look at the files.
	learner := secrets.NewLearner(paths)
	c.out.Masker = redact.MaskerOf(learner.Known)
	searcher := recall.NewSearcher(recall.Options{Paths: paths, Secrets: learner})
	defer searcher.Close()

	doc, err := c.document()
	c.warned(c.memoryFile+" is not searched", err)
	query.MemoryFile = c.memoryFile
	query.Memory = output.OrEmpty(doc)
	var answer recall.Answer
	var search sync.WaitGroup
	search.Go(func() { answer, err = searcher.Search(c.ctx, query) })
	review := c.review()
	if search.Wait(); err != nil {
		return err
	}
	c.warnOf(answer.Problems)
	if err := printAnswer(c, query, answer, review); err != nil {
		return err
	}
	if answer.Behind {
		c.out.Note("Memory is not all indexed yet, so this took longer. " +
			"`familiar memory search --index` shows how far that is.")
		if searcher.AwaitsUpdate() {
			c.warned("the next search will be as slow", indexInBackground(paths))
		}
	}
	return nil
}

// indexInBackground starts a process that outlives this one, and that gives way to other work.
func indexInBackground(paths model.Paths) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(program, "memory", "search", "--index", "-C", paths.Workspace)
	child.Dir = "/"
	child.Env = append(os.Environ(), "FAMILIAR_STATE="+paths.StateRoot)
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := child.Start(); err != nil {
		return err
	}
	const niceness = 10
	_ = syscall.Setpriority(syscall.PRIO_PGRP, child.Process.Pid, niceness) // it works at any priority
	return child.Process.Release()
}

// runIndex brings the index up to date, and shows a person how far it is.
func runIndex(c curator) error {
	paths, err := c.env.Paths()
	if err != nil {
		return err
	}
	searcher := recall.NewSearcher(recall.Options{Paths: paths})
	defer searcher.Close()
	if !output.IsTerminal(os.Stderr) {
		return searcher.Update(c.ctx)
	}
	finished := make(chan error, 1)
	go func() { finished <- searcher.Update(c.ctx) }()
	for ticks, shown := time.Tick(200*time.Millisecond), ""; ; {
		select {
		case <-ticks:
			done, total := searcher.Progress()
			const indexing = "Indexing memory; it is safe to interrupt: %3d%%"
			shown = fmt.Sprintf(indexing, 100*done/max(total, 1))
			fmt.Fprint(os.Stderr, shown, "\r")
		case err := <-finished:
			fmt.Fprint(os.Stderr, strings.Repeat(" ", len(shown)), "\r")
			return err
		}
	}
}
