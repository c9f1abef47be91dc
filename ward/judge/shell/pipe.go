package shell

// Pipe is text on its way to a command. What its writers print is worked out only if someone
// needs it: see Shell.Drain.
type Pipe struct {
	// Text is what is known at once, as of a here-document.
	Text string
	// Writers are the commands that print into it.
	Writers []*Invocation
	// File is set when the text is in a file that was there before the call.
	File string
	// Appends is set when it leads to the end of what a file held before the call.
	Appends bool
	// sources are the substitutions inside Text.
	sources []*Pipe
}

// Add makes a command a writer of the pipe. A nil pipe leads nowhere.
func (p *Pipe) Add(writer *Invocation) {
	if p != nil {
		p.Writers = append(p.Writers, writer)
	}
}

// maxFeeders bounds the search for what feeds a command.
const maxFeeders = 256

// Feeders returns the commands whose output reaches this one, through pipes, substitutions or files.
func (in *Invocation) Feeders() []*Invocation {
	var found []*Invocation
	pending := append([]*Pipe{in.Stdin}, in.Sources...)
	for steps := 0; len(pending) > 0 && steps < maxFeeders; steps++ {
		p := pending[0]
		pending = pending[1:]
		if p == nil {
			continue
		}
		pending = append(pending, firstFeeders(p.sources)...)
		for _, writer := range firstFeeders(p.Writers) {
			if len(found) < maxFeeders {
				found = append(found, writer)
				pending = append(pending, writer.Stdin)
				pending = append(pending, firstFeeders(writer.Sources)...)
			}
		}
	}
	return found
}

func firstFeeders[T any](all []T) []T { return all[:min(len(all), maxFeeders)] }
