// Package wired is what `familiar connect` leaves in a workspace's state folder for the hook:
// how to start the enforcer again, and which projects the familiar has to itself.
//
// The agent may not write a state folder, so the hook believes this where it believes nothing else.
package wired
