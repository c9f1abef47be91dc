package judge

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Gist returns a shell command without what only changes how its output is shown: spacing, comments,
// `2>&1`, a last `| tail`, and a first `cd` to dir, where it runs anyway. Commands with one gist do
// the same thing. One that is long, or does not parse, is its own gist.
func Gist(command, dir string) string {
	const longest = 4 << 10
	if len(command) > longest {
		return command
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return command
	}
	stmt := withoutPager(file.Stmts[0])
	dropOutputRedirects(stmt)
	return strings.TrimPrefix(printed(stmt), "cd "+dir+" && ")
}

var (
	pager          = regexp.MustCompile(`^(cat|(head|tail)( -n ?\d+| -\d+)?)$`)
	outputRedirect = regexp.MustCompile(`^: (2>&1|[12&]?>/dev/null)$`)
)

// withoutPager takes off a last stage that only shortens the output.
func withoutPager(stmt *syntax.Stmt) *syntax.Stmt {
	pair, ok := stmt.Cmd.(*syntax.BinaryCmd)
	switch {
	case !ok || stmt.Negated || stmt.Background || len(stmt.Redirs) > 0:
	case pair.Op == syntax.AndStmt || pair.Op == syntax.OrStmt:
		pair.Y = withoutPager(pair.Y)
	case pager.MatchString(printed(pair.Y)):
		return pair.X
	}
	return stmt
}

// dropOutputRedirects leaves alone a command that feeds another, or that has any other redirect.
func dropOutputRedirects(stmt *syntax.Stmt) {
	matters := func(r *syntax.Redirect) bool {
		colon := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: ":"}}}
		alone := &syntax.Stmt{Cmd: &syntax.CallExpr{Args: []*syntax.Word{colon}}, Redirs: []*syntax.Redirect{r}}
		return !outputRedirect.MatchString(printed(alone))
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if !slices.ContainsFunc(stmt.Redirs, matters) {
			stmt.Redirs = nil
		}
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
			dropOutputRedirects(cmd.X)
			dropOutputRedirects(cmd.Y)
		}
	}
}

func printed(stmt *syntax.Stmt) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, stmt) // a Builder takes all
	return text.String()
}
