// Package doctor has the commands that diagnose and change nothing. doctor prints the findings of a
// checkup, so start with checkup.run to add a check. explain gives the verdict on a shell command.
package doctor
