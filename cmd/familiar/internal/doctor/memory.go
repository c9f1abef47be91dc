package doctor

import (
	"context"
	"fmt"
	"strings"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory/inspect"
	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// mostAlike is how many files get a finding each for one and the same problem.
const mostAlike = 10

// checkMemory says what is read under memory/, what is not and why, and what reads badly.
func (c *checkup) checkMemory() {
	tree := logs.Walk(c.paths.Workspace)
	if count := len(logs.FilesOf(tree.Days)); count+len(tree.Topics) > 0 {
		c.add("memory", healthOK, fmt.Sprintf("%s/ has %s and %s", model.LogsDir,
			words.Count(count, "log"), words.Count(len(tree.Topics), "topic file")), "")
	}
	for _, unread := range groupsOf(tree.Unread, func(u logs.Unread) logs.Reason { return u.Why }) {
		paths := make([]string, len(unread))
		for i, u := range unread {
			paths[i] = u.Path
		}
		c.add("memory", healthOK, fmt.Sprintf("not read (%s): %s", unread[0].Why, someOf(paths)), "")
	}
	problems := inspect.Workspace(c.paths.Workspace)
	for _, alike := range groupsOf(problems, func(p model.Problem) string { return p.Message }) {
		for _, problem := range alike[:min(len(alike), mostAlike)] {
			c.addProblem("files", healthWarning, problem, "")
		}
		if more := len(alike) - mostAlike; more > 0 {
			c.add("files", healthWarning, "the same is true of "+words.Count(more, "more file"),
				c.command("validate")+" names them all")
		}
	}
}

func (c *checkup) checkBudget(ctx context.Context, person wire.Caller) {
	if budget := cli.MemoryBudget(ctx, person, c.now); budget.FirstLost > 0 {
		c.add("memory", healthWarning, c.now.MemoryFile+" is "+cli.DescribeCut(budget),
			c.command("memory fit")+" proposes what to archive")
	}
	c.checkContext(ctx, person)
}

// someOf names the first few paths and counts the rest.
func someOf(paths []string) string {
	named := strings.Join(paths[:min(len(paths), mostAlike)], ", ")
	if more := len(paths) - mostAlike; more > 0 {
		return named + " and " + words.Thousands(more) + " more"
	}
	return named
}

// groupsOf groups the items that have one key, in the order in which the keys first come.
func groupsOf[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		at, known := places[key(item)]
		if !known {
			at = len(groups)
			places[key(item)] = at
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}
