package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"familiar/model/wordlist"
)

const (
	// secretWords mark a variable as a credential when one is a part of its name, and secretEndings when
	// one ends a part.
	secretWords   = "AUTH AUTHORIZATION BEARER COOKIE CREDS DSN JWT KEY KEYS PASS PAT PW PWD SALT SESSION SSHPASS WEBHOOK"
	secretEndings = `ACCESSKEY APIKEY CONNECTIONSTRING CREDENTIAL CREDENTIALS MNEMONIC PASSPHRASE PASSWD PASSWORD
		PRIVATEKEY SECRET SECRETKEY SECRETS TOKEN`
	// plainVariables only sound like credentials, or are the hook's own.
	plainVariables = `PATH PWD ACK_AUTH_TOKEN GIT_CONFIG_KEY_* XDG_SESSION_* DESKTOP_SESSION SESSION_MANAGER
		DBUS_SESSION_* *_SESSION_ID *_SESSION_NAME *_SESSION_MODE`
	// proxyVariables may hold a password, without which a harness cannot reach its model.
	proxyVariables = "HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy"
	// secretPathVariables move a file or a folder of secrets out of its usual place.
	secretPathVariables = `AWS_CONFIG_FILE AZURE_CONFIG_DIR CLOUDSDK_CONFIG DOCKER_CONFIG GH_CONFIG_DIR GNUPGHOME
		HISTFILE KUBECONFIG NETRC PASSWORD_STORE_DIR PGPASSFILE RCLONE_CONFIG`
)

var (
	// urlLogin is the name and password in a URL. Over HTTP, a name alone may be a token.
	urlLogin = regexp.MustCompile(`(?i)(https?://)[^/\s"']+@|(://)[^/\s"':@]*:[^/\s"']*@`)
	// variableReference is how a harness's settings take a value from the environment.
	variableReference = regexp.MustCompile(`(?:env_(?:key|var)\s*=\s*["']|\$\{(?:env:)?|"\$|\{env:)(\w+)`)
)

func withoutLogins(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return urlLogin.ReplaceAllString(text, "$1$2")
}

// filterEnvironment gives the agent the person's variables, without the credentials and the files that they name.
func (a *Agent) filterEnvironment() {
	allowed := slices.Concat(a.options.Env, a.ownVariables())
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		files := secretPaths(name, value)
		kept := value
		switch {
		case matchesAny(allowed, name):
			for _, file := range files {
				a.layout.share(file)
			}
		case len(files) > 0:
			a.layout.secrets = append(a.layout.secrets, files...)
		default:
			kept = harmlessPart(name, value)
		}
		if kept != value {
			a.withheld = append(a.withheld, name)
		}
		// Git fails if one of its numbered values is missing.
		if kept != "" || value == "" || strings.HasPrefix(name, "GIT_CONFIG_VALUE_") {
			a.environment = append(a.environment, name+"="+kept)
		}
	}
	slices.Sort(a.withheld)
}

// ownVariables are those with which the running harness logs in, and those that its settings ask for.
func (a *Agent) ownVariables() []string {
	h := a.options.Harness
	if h == nil {
		return nil
	}
	names := strings.Fields(h.Confinement().Credentials + " " + proxyVariables)
	for _, home := range h.Confinement().Homes {
		for _, name := range home.Config {
			if !wordlist.Among(filepath.Ext(name), ".json .jsonc .toml") {
				continue
			}
			settings := readSettings(filepath.Join(a.layout.locate(home), name))
			for _, reference := range variableReference.FindAllStringSubmatch(settings, -1) {
				names = append(names, reference[1])
			}
		}
	}
	return names
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}

// harmlessPart returns what of a variable's value the agent may see.
func harmlessPart(name, value string) string {
	if matchesAny(strings.Fields(plainVariables), name) || wordlist.AmongFold(value, "0 1 true false yes no") {
		return value
	}
	// A folder or a socket is hidden or shown as such, and its path is no secret.
	if _, err := os.Stat(value); err == nil && filepath.IsAbs(value) {
		return value
	}
	value = withoutLogins(value)
	if namesSecret(name) || holdsSecret(value) {
		return ""
	}
	return value
}

func namesSecret(name string) bool {
	name = strings.ReplaceAll(strings.ToUpper(name), "CONNECTION_STRING", "CONNECTIONSTRING")
	endings := strings.Fields(secretEndings)
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		endsPart := func(ending string) bool { return strings.HasSuffix(part, ending) }
		if wordlist.Among(part, secretWords) || slices.ContainsFunc(endings, endsPart) {
			return true
		}
	}
	return false
}

// secretPaths returns the places of secrets that a variable names, if that is what it does.
func secretPaths(name, value string) []string {
	if !filepath.IsAbs(value) {
		return nil
	}
	if wordlist.Among(name, secretPathVariables) {
		return slices.DeleteFunc(filepath.SplitList(value), func(path string) bool { return !filepath.IsAbs(path) })
	}
	if info, err := os.Stat(value); err == nil && info.Mode().IsRegular() && namesSecret(name) {
		return []string{value}
	}
	return nil
}
