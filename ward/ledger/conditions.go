package ledger

import (
	"fmt"
	"strings"
)

// conditions is a WHERE clause that a filter builds up.
type conditions struct {
	parts []string
	args  []any
}

func (c *conditions) add(condition string, args ...any) {
	c.parts = append(c.parts, condition)
	c.args = append(c.args, args...)
}

func (c *conditions) sql() string { return strings.Join(c.parts, " AND ") }

// orderBySeq ends a query for one page. A limit of zero is none.
func orderBySeq(oldestFirst bool, limit int) string {
	clause := " ORDER BY seq"
	if !oldestFirst {
		clause += " DESC"
	}
	if limit > 0 {
		clause += fmt.Sprintf(" LIMIT %d", limit)
	}
	return clause
}
