package settings

// AsksForNotes reports whether the end of a turn may ask the agent for a note, as it may unless turned off.
func AsksForNotes(dir string) (bool, error) {
	type setting struct {
		Asks bool `toml:"ask_for_notes"`
	}
	written, err := read(dir, setting{Asks: true}, "write ask_for_notes = true or false")
	return written.Asks, err
}
