// Package service starts and stops enforcer processes. It has `familiar enforcer` with stop, install
// and uninstall; start with enforcer.go. Other commands use StartEmbedded when they need an
// enforcer that outlives them.
package service
