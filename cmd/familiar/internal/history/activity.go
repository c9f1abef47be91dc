package history

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// Activity is `familiar activity`.
func Activity(env *cli.Env) *cobra.Command {
	var day string
	var filter wire.CallsParams
	cmd := &cobra.Command{
		Use:   "activity [SESSION]",
		Short: "Say what the agent did: a day's sessions, or one session's calls",
		Long: `List a day's sessions, each with the files that it changed, the commands that
mattered, what was stopped and what it remembered. With a session, list its
calls, oldest first. With --stopped or --match alone, list the day's calls.

A call is recorded before it runs, so nothing here says how it ended.`,
		Example: `  familiar activity
  familiar activity --day yesterday
  familiar activity s-12
  familiar activity --day 2026-03-04 --match "git push"`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteFirst(sessionIDs),
		RunE: func(cmd *cobra.Command, args []string) error {
			filter.Session = strings.TrimSpace(strings.Join(args, ""))
			if filter.Session == "" || day != "" {
				noon, err := parseDay(day, time.Now())
				if err != nil {
					return err
				}
				filter.From, filter.To = model.DayOf(noon)
			}
			if filter.Session == "" && filter.Match == "" && !filter.Stopped {
				return printDay(env, cmd, wire.SessionsParams{From: filter.From, To: filter.To})
			}
			return streamCalls(cmd.Context(), env, filter)
		},
	}
	cmd.Flags().StringVar(&day, "day", "", "the `DAY`: today, yesterday, or a date such as 2026-03-04")
	cmd.Flags().BoolVar(&filter.Stopped, "stopped", false, "only the calls that were stopped")
	cmd.Flags().StringVar(&filter.Match, "match", "", "only the calls that have all these `WORDS`")
	_ = cmd.RegisterFlagCompletionFunc("day",
		cobra.FixedCompletions([]string{"today", "yesterday"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// parseDay returns noon of the day, which every day has.
func parseDay(text string, now time.Time) (time.Time, error) {
	date := now
	switch text = strings.ToLower(strings.TrimSpace(text)); text {
	case "", "today":
	case "yesterday":
		date = time.Date(now.Year(), now.Month(), now.Day()-1, 0, 0, 0, 0, time.UTC)
	default:
		var err error
		// The ledger counts time in nanoseconds since 1970.
		if date, err = time.Parse(time.DateOnly, text); err != nil || date.Year() <= 1970 || date.Year() > 2200 {
			return date, cli.Usagef("%q is not a day", text).
				WithHint("give today, yesterday, or a date such as %s", now.Format(time.DateOnly))
		}
	}
	return time.Date(date.Year(), date.Month(), date.Day(), 12, 0, 0, 0, now.Location()), nil
}

func printDay(env *cli.Env, cmd *cobra.Command, day wire.SessionsParams) error {
	list, err := cli.Call(env, cmd, wire.Sessions, day)
	if err != nil {
		return err
	}
	if env.Out.WantsJSON {
		return env.Out.JSON(list.Sessions)
	}
	date := day.From.Format("Mon 2 Jan 2006")
	if len(list.Sessions) == 0 {
		env.Out.Say("No agent made a call on %s.", date)
		if !list.Earlier.IsZero() {
			env.Out.SayIn(output.Faint, "For the last day with calls: %s activity --day %s",
				env.ProgramLine(), list.Earlier.Local().Format(time.DateOnly))
		}
		return nil
	}
	env.Out.Say("%s: %s", date, words.Count(len(list.Sessions), "session"))
	for _, session := range list.Sessions {
		env.Out.Say("")
		printSession(env.Out, session)
	}
	env.Out.SayIn(output.Faint, "\nFor a session's calls: %s activity %s",
		env.ProgramLine(), list.Sessions[len(list.Sessions)-1].ID)
	return nil
}

func printSession(out *output.Printer, session model.Session) {
	who := cmp.Or(session.Harness, "An agent")
	if known, ok := harness.Named(session.Harness); ok {
		who = known.Title
	}
	out.SayIn(output.Bold, "%s", out.Masker.SafeLine(fmt.Sprintf("%s  %s  %s in %s", session.ID,
		session.First.Local().Format("15:04"), who, model.FromHome(session.Project))))
	var rows [][]string
	add := func(label string, lines []string) {
		for _, line := range lines {
			rows = append(rows, []string{fmt.Sprintf("  %-10s", label), line})
			label = ""
		}
	}
	add("Calls", []string{words.Thousands(session.Calls) + " in " + session.Length()})
	add("Stopped", repeatedLines(session.Stopped))
	var notes []string
	for _, note := range session.Remembered {
		notes = append(notes, note.Text)
	}
	add("Remembered", notes)
	if len(session.Files) > 0 {
		add("Changed", []string{session.NameFiles(5)})
	}
	add("Commands", repeatedLines(session.Commands))
	out.Table(nil, rows)
}

func repeatedLines(calls []model.RepeatedCall) (lines []string) {
	for _, call := range calls {
		line := call.At.Local().Format("15:04") + " "
		if call.Times > 1 {
			line += fmt.Sprintf("%d× ", call.Times)
		}
		if why := call.Why(); why != "" {
			line += "[" + call.Outcome() + ": " + why + "] "
		}
		lines = append(lines, line+call.Line())
	}
	return lines
}

// streamCalls prints the calls a page at a time, so that a session of any length takes little memory.
func streamCalls(ctx context.Context, env *cli.Env, filter wire.CallsParams) error {
	person, err := env.Person()
	if err != nil {
		return err
	}
	filter.OldestFirst = true
	filter.Limit = auditPage
	printed := 0
	for {
		page, err := wire.Calls.Call(ctx, person, filter)
		if err == nil && len(page.Calls) > 0 {
			err = printCalls(env.Out, page.Calls, printed == 0)
		}
		if err != nil {
			return err
		}
		printed += len(page.Calls)
		if filter.After = page.Next; page.Next == 0 {
			break
		}
	}
	switch {
	case env.Out.WantsJSON && printed == 0:
		fmt.Fprintln(env.Out, "[]")
	case env.Out.WantsJSON:
		fmt.Fprintln(env.Out, "\n]")
	case printed == 0:
		env.Out.Say("No call matches.")
	}
	return nil
}

func printCalls(out *output.Printer, calls []model.RecordedCall, first bool) error {
	if out.WantsJSON {
		return printJSONElements(out, calls, first)
	}
	var header []string
	if first {
		header = []string{"WHEN", "VERDICT", "CALL"}
	}
	rows := make([][]string, len(calls))
	for i, call := range calls {
		line := call.Text
		if why := call.Why(); why != "" {
			line = "[" + why + "] " + line
		}
		rows[i] = []string{call.At.Local().Format(time.DateTime), fmt.Sprintf("%-8s", call.Outcome()), line}
	}
	out.Table(header, rows)
	return out.Flush()
}

// printJSONElements prints calls as part of a list that the caller closes.
func printJSONElements(out *output.Printer, calls []model.RecordedCall, first bool) error {
	for i, call := range calls {
		line, err := json.Marshal(call)
		if err != nil {
			return err
		}
		lead := ","
		if first && i == 0 {
			lead = "["
		}
		fmt.Fprintf(out, "%s\n%s", lead, output.EscapeUnseen(out.Masker.MaskJSON(line)))
	}
	return out.Flush()
}

func sessionIDs(ctx context.Context, person wire.Caller) (ids []cobra.Completion) {
	list, _ := wire.Sessions.Call(ctx, person, wire.SessionsParams{From: time.Now().AddDate(0, 0, -2), Brief: true})
	for _, session := range list.Sessions {
		ids = append(ids, cli.Completion(session.ID,
			output.ClockTime(session.First)+" "+session.Harness+" in "+session.Project))
	}
	return ids
}
