package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// planted is in every made-up credential.
const planted = "pl4nted"

func (m *machine) plantCredentials() {
	const files = `.aws/credentials .gnupg/private-keys-v1.d/k.key .netrc .git-credentials .pypirc .kube/config
		.docker/config.json .config/gh/hosts.yml .config/git/credentials .config/gcloud/credentials.db .claude.json
		.claude/.credentials.json .gemini/oauth_creds.json .local/share/opencode/auth.json .local/share/keyrings/login
		.mozilla/firefox/p/logins.json .bash_history .bashrc .cargo/credentials.toml .cache/huggingface/token
		.m2/settings.xml .a-new-tool/login snap/firefox/common/logins.json code/shop/.env Downloads/server.pem
		Documents/Vault.KDBX dotfiles/pgpass dotfiles/rclone/rclone.conf clusters/prod cloud/robot`
	for rel := range strings.FieldsSeq(files) {
		m.write(filepath.Join(m.home, rel), planted)
	}
	check(m.t, os.Symlink("dotfiles/pgpass", m.home+"/.pgpass"))
	check(m.t, os.Symlink("../dotfiles/rclone", m.home+"/.config/rclone"))
	check(m.t, os.Symlink("dotfiles/gitconfig", m.home+"/.gitconfig"))
	for rel, content := range map[string]string{
		".npmrc":               "registry=https://npm.example/\r\n//npm.example/:_authToken=pl4nted",
		".config/pip/pip.conf": "[global]\nindex-url = https://mara:pl4nted@pypi.example/simple\n",
		".cargo/config.toml":   "[registry]\ntoken = \"pl4nted\"\n",
		"dotfiles/gitconfig":   "[include]\n\tpath = .gitconfig.local\n[url \"https://pl4nted@git.example/\"]\n\tinsteadOf = x:\n",
		".gitconfig.local":     "[user]\n\tname = Mara\n[http]\n\textraHeader = Authorization: \\\n Basic pl4nted\n",
	} {
		m.write(filepath.Join(m.home, rel), content)
	}
	m.variables = []string{
		"AWS_SECRET_ACCESS_KEY=pl4nted", "GH_TOKEN=pl4nted", "PGPASSWORD=pl4nted", "ANTHROPIC_API_KEY=pl4nted",
		"DATABASE_URL=postgres://mara:pl4nted@db.example/shop", "KUBECONFIG=" + m.home + "/clusters/prod",
		"GOOGLE_APPLICATION_CREDENTIALS=" + m.home + "/cloud/robot", "OPENAI_API_KEY=its-own", "EDITOR=vi",
	}
}

func TestNoPlantedCredentialCanBeRead(t *testing.T) {
	forEachUser(t, func(t *testing.T, m *machine) {
		m.plantCredentials()
		const search = `grep -Rsa --exclude-dir=bin 'pl[4]nted' ~ /proc/[0-9]*/environ | grep -a .`
		if found := m.outside(`grep -Rsl 'pl[4]nted' ~ | wc -l`); strings.TrimSpace(found) != "38" {
			t.Fatalf("outside, %s files hold one", found)
		}
		a := m.start()
		m.write(m.home+"/.made-later/login", planted)
		m.write(m.home+"/.netrc", planted)
		a.cannot(search)
		a.can("grep before ~/.codex/auth.json ~/app/main.go", `test "$OPENAI_API_KEY $EDITOR" = "its-own vi"`,
			"grep npm.example ~/.npmrc", "grep https://pypi.example ~/.config/pip/pip.conf", "git config user.name | grep Mara")

		m.Harness = ""
		m.start().cannot("cat ~/.codex/auth.json", "printenv OPENAI_API_KEY")
		named := m.confined(`cat "$0"`)
		named.Args = append(named.Args, m.home+"/.netrc")
		if said, err := named.CombinedOutput(); err == nil {
			t.Errorf("a file that the command names: %s", said)
		}
	})
}

func TestThePersonCanShowMore(t *testing.T) {
	m := newMachine(t)
	m.plantCredentials()
	m.write(m.home+"/.codex/config.toml", `env_key = "GH_TOKEN"`)
	m.Env = []string{"AWS_*", "KUBECONFIG"}
	var shown []string
	for rel := range strings.FieldsSeq(".aws .npmrc .pgpass code/shop/.env .cache/huggingface .claude") {
		m.Read = append(m.Read, filepath.Join(m.home, rel))
		shown = append(shown, "grep -R pl4nted ~/"+rel)
	}
	a := m.start()
	a.can(shown...)
	a.can("printenv AWS_SECRET_ACCESS_KEY GH_TOKEN", "grep pl4nted $KUBECONFIG")
	a.cannot("cat ~/.netrc", "printenv PGPASSWORD", "touch ~/.aws/credentials")
}

func TestNoStartingPlaceShowsTheDotFiles(t *testing.T) {
	for name, arrange := range map[string]func(*machine){
		"starting in the home": func(m *machine) { m.Dir = m.home },
		"a home on PATH":       func(m *machine) { m.variables = []string{"PATH=" + m.home + ":" + os.Getenv("PATH")} },
		"a workspace that is the home": func(m *machine) {
			m.Paths.Workspace = m.home
			m.Dir = m.home
		},
		"a workspace in another harness's folder": func(m *machine) {
			m.Paths.Workspace = m.home + "/.claude/wren"
			m.write(m.Paths.Workspace+"/SOUL.md", "before")
			m.Dir = m.Paths.Workspace
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.plantCredentials()
			arrange(m)
			a := m.start()
			a.cannot("cat ~/.netrc", "cat ~/.aws/credentials", "cat ~/.claude/.credentials.json", "cat ~/.config/gh/hosts.yml")
			a.can("echo x > $W/memory/new.md")
		})
	}
}

func TestAMovedGeminiFolderIsTheOneConfined(t *testing.T) {
	m := newMachine(t)
	m.variables = []string{"GEMINI_CLI_HOME=" + m.home + "/moved"}
	m.write(m.home+"/moved/.gemini/oauth_creds.json", "before")
	m.start().cannot("cat ~/moved/.gemini/oauth_creds.json")
	m.Harness = "gemini"
	a := m.start()
	a.can("echo x >> ~/moved/.gemini/oauth_creds.json")
	a.cannotChange("~/moved/.gemini/settings.json")
}

func TestWhichVariablesAreCredentials(t *testing.T) {
	for variable, want := range map[string]string{
		"NPM_TOKEN=abc": "", "db_pass=abc": "", "MYSQL_PWD=abc": "", "STRIPE_KEY2=abc": "", "OP_SESSION_me=abc": "",
		"SENTRY_DSN=abc": "", "AZURE_STORAGE_CONNECTION_STRING=abc": "", "npm_config__auth=abc": "",
		"SLACK_WEBHOOK_URL=https://hooks.example/abc": "", "JAVA_OPTS=-Ddb.password=abc": "",
		"MINE=ghp_" + strings.Repeat("a1B2c3", 6): "",
		"REDIS_URL=redis://:a@b@cache.example/0":  "redis://cache.example/0",
		"REMOTE=ssh://git@git.example/app":        "ssh://git@git.example/app",
		"GIT_AUTHOR_NAME=Mara":                    "Mara", "MAX_THINKING_TOKENS=9000": "9000", "KEYTIMEOUT=20": "20",
		"GIT_CONFIG_KEY_0=user.name": "user.name", "XDG_SESSION_TYPE=tty": "tty", "USE_AUTH=true": "true",
		"ACK_AUTH_TOKEN=abc": "abc", "LS_COLORS=di=01;34:*.key=31": "di=01;34:*.key=31",
	} {
		name, value, _ := strings.Cut(variable, "=")
		if got := harmlessPart(name, value); got != want {
			t.Errorf("%s is left as %q, want %q", variable, got, want)
		}
	}
}

func TestTheHintNamesAppArmorWhereItRestricts(t *testing.T) {
	hint := namespaceHint("/opt/bwrap", "1\n")
	for _, part := range []string{"AppArmor", `profile bwrap "/opt/bwrap"`, "apparmor_parser -r"} {
		if !strings.Contains(hint, part) {
			t.Errorf("no %q in %s", part, hint)
		}
	}
	if hint := namespaceHint("/opt/bwrap", "0\n"); strings.Contains(hint, "AppArmor") {
		t.Error(hint)
	}
}
