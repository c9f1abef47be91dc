package settings

// NotifyCommand returns the program, with its arguments, that tells the person when something waits.
func NotifyCommand(dir string) ([]string, error) {
	type setting struct {
		Command []string `toml:"notify_command"`
	}
	written, err := read(dir, setting{}, `write it as notify_command = ["ntfy", "publish", "topic"]`)
	return written.Command, err
}
