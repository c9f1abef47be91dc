package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSearchKeepsToItsSize(t *testing.T) {
	client, paths, _ := serve(t)
	var log strings.Builder
	for i := range 60 {
		filler := strings.Repeat(fmt.Sprintf("reed%d mud%d ", i, i), 200)
		fmt.Fprintf(&log, "- %s a heron stood there %s\n", filler, filler)
	}
	if err := os.WriteFile(filepath.Join(paths.Workspace, "memory/2026-03-05.md"), []byte(log.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	got := call(t, client, "memory_search", `{"query":"heron","limit":60,"exact":true}`)
	shown := strings.Count(got, `"file":`)
	if len(got) > maxSearchBytes+200 || shown < 10 || !strings.Contains(got, fmt.Sprintf("first %d of 60 matches", shown)) {
		t.Errorf("%d matches in %d bytes, which end in %s", shown, len(got), got[max(len(got)-200, 0):])
	}
	if strings.Count(got, "a heron stood") < shown {
		t.Errorf("a text is cut away from its match: %.2000s", got)
	}
}
