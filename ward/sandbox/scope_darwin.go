package sandbox

// closeAbstractSockets has nothing to do: only Linux has them.
func closeAbstractSockets() {}
