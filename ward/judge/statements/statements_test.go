package statements_test

import (
	"slices"
	"testing"

	"familiar/ward/judge/statements"
)

func TestSplit(t *testing.T) {
	for _, test := range []struct {
		text   string
		isCode bool
		want   []string
	}{
		{"DROP\r\n\tTABLE a;;", false, []string{" drop table a "}},
		{"select 'a;b' /* ; */ from c -- ; d\n; end", false, []string{" select ' from c ", " end "}},
		{".mode csv\n\\c shop\ndelete from a", false, []string{" delete from a "}},
		{"it's open; drop table a", false, []string{" it ' s open ", " drop table a "}},
		{`print("a;b")`, true, []string{` " a ; b `, " print ( ' ) "}},
		{`c.execute(f"""a; b""")`, true, []string{" a ", " b ", " c . execute ( f ' ) "}},
	} {
		if got := statements.Split(test.text, test.isCode); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}
