// Package questions keeps a call open while the person decides it, and tells them that it waits.
// Start with Desk.Wait. Notifier runs their notify_command, and Grants lists and withdraws
// what they have allowed.
package questions
