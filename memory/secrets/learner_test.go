package secrets

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"familiar/model"
)

func secretsIn(t testing.TB, files map[string]string) model.Paths {
	t.Helper()
	paths := model.Paths{Workspace: t.TempDir(), State: t.TempDir()}
	for name, content := range files {
		file := filepath.Join(paths.Workspace, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

// later is a Learner at a time when every file has stable.
func later(paths model.Paths) *Learner {
	return NewLearner(paths).WithClock(func() time.Time { return time.Now().Add(time.Hour) })
}

func TestSecretsAreLearntAndNeverCached(t *testing.T) {
	wide := "\xff\xfe" + strings.Join(strings.Split("pw: Wm38b6Yu1eA4\n", ""), "\x00") + "\x00"
	paths := secretsIn(t, map[string]string{
		"memory/old/2020-01-01.md": "\ufeff- Senha: Zq06x9Tr4vK7\r\n- password: sunshine",
		"memory/2020-01-02.md":     "- nothing here\n",
		"TOOLS.md":                 wide,
		".env":                     "DB_PASSWORD=Hn52j7Rf3dS9\n",
	})
	want := []string{"Hn52j7Rf3dS9", "Wm38b6Yu1eA4", "Zq06x9Tr4vK7"}
	check := func(when string) {
		t.Helper()
		if got := later(paths).Values(); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", when, got, want)
		}
	}
	check("at first")
	cacheFile := NewLearner(paths).cacheFile
	cache, _ := os.ReadFile(cacheFile)
	if len(loadPlaces(cacheFile)) != 3 || bytes.Contains(cache, []byte("Zq06")) {
		t.Fatalf("the cache holds %q", cache)
	}
	check("from the cache")

	_ = os.WriteFile(filepath.Join(paths.Workspace, "memory/2020-01-02.md"), []byte("- Passwort: Ab71c4Nm8sL5\n"), 0o600)
	want = slices.Insert(want, 0, "Ab71c4Nm8sL5")
	check("after an old log changed")
	_ = os.WriteFile(cacheFile, cache[:len(cache)-1], 0o600)
	check("with a damaged cache")
}

// BenchmarkLearnSecrets is what a command pays once the cache is made, with a secret in one log in fifty.
func BenchmarkLearnSecrets(b *testing.B) {
	for _, logs := range []int{3650, 36500} {
		b.Run(fmt.Sprint(logs), func(b *testing.B) {
			files := map[string]string{}
			for i := range logs {
				name := "memory/" + time.Unix(int64(i)*86400, 0).UTC().Format(time.DateOnly) + ".md"
				if files[name] = "- Moved the deploy to Friday.\n"; i%50 == 0 {
					files[name] += fmt.Sprintf("- password: Zq06x9Tr%d\n", i)
				}
			}
			paths := secretsIn(b, files)
			later(paths).Values()
			for b.Loop() {
				later(paths).Values()
			}
		})
	}
}
