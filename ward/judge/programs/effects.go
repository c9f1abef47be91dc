package programs

import (
	"familiar/model"
	"familiar/ward/judge/shell"
)

// Effects is told what programs would do, as each is reached. A word is a name as the shell
// hands it over: it may be relative, hold wildcards or be partly unknown. An empty one names nothing.
type Effects interface {
	shell.Effects

	// Change is a change to what a word names. Write and Overwrite are Change with Writing and Overwriting.
	Change(word string, how Access)
	// ChangePath is Change for an absolute path whose wildcards have been expanded.
	ChangePath(abs string, how Access)
	// Moved says where a file or folder has gone, by clean absolute paths.
	Moved(from, to string)
	// Edit is a change that is spelled out, as in a patch.
	Edit(edit model.Edit)
	// MakeFolder is the making of a folder, by its clean absolute path.
	MakeFolder(dir string)
	// MakeRunnable is a change of mode that only lets a file be run.
	MakeRunnable(word string)
	// UnpackInto is the unpacking of an archive into a real folder, and UnpackFile that of one member.
	UnpackInto(dir string)
	UnpackFile(abs string)
	// Clone is git filling a new folder. It is remote if all that it writes comes from another machine.
	Clone(word string, remote bool)
	// Revert is a git command, named by verb, putting a file or folder back to another version.
	Revert(word, verb string)

	// Mention is an argument that a program may take for a path, or that may hold one.
	Mention(word string)
	// HandToUnknown is an operand of a program whose name is known only when the command runs.
	HandToUnknown(word string, recursive bool)
	// Script is code in another language, of which only the names can be seen. Reach is the part of
	// it whose names it could change, and mayWrite is set if it plainly writes files.
	Script(code, reach string, mayWrite bool)

	// HasWorked reports whether the call has so far done more than read.
	HasWorked() bool
}

// Access is how a call changes a path.
type Access int

const (
	// Writing changes a file's content or mode, through any link.
	Writing Access = iota
	// Overwriting is Writing that keeps nothing of what the file held.
	Overwriting
	// Wiping is Overwriting that puts nothing in its place, as shred does.
	Wiping
	// Replacing puts another file under the name.
	Replacing
	// Removing deletes a file.
	removing
	// Vacating frees a name and loses nothing: it is an empty folder's, or the file lives on under another.
	vacating
	// RemovingTree deletes a file, or a folder with all that it holds.
	RemovingTree
	// MovingAway moves either, and Discarding moves it to the trash or among temporary files.
	MovingAway
	Discarding
	// WritingTree changes all that a folder holds, and leaves it in place.
	writingTree
)

// IsTree reports whether the change reaches all that a folder holds.
func (a Access) IsTree() bool {
	return a == RemovingTree || a == MovingAway || a == Discarding || a == writingTree
}

// Writes reports whether the change is made in the file itself, and so through any link to it.
func (a Access) Writes() bool {
	return a == Writing || a == Overwriting || a == Wiping || a == writingTree
}

// Removes reports whether nothing is left under the name.
func (a Access) Removes() bool { return !a.Writes() && a != Replacing }

// Deletes reports whether what was under the name is gone, with nothing in its place.
func (a Access) Deletes() bool { return a == removing || a == RemovingTree || a == Wiping }

// The hazards of programs. Where one has a subject, its comment says what that is.
const (
	// PersonsCommand is a command of ours that is not the agent's: its name.
	PersonsCommand shell.Hazard = "person's command"
	// RenamedCommand looks like one, from a program of another name: the verb.
	RenamedCommand shell.Hazard = "renamed command"
	// UnknownProgram is a program that is known only when the command runs: the operand at risk.
	UnknownProgram shell.Hazard = "unknown program"
	// UnknownCommands is shell text that is known only then: the program that would run it.
	UnknownCommands shell.Hazard = "unknown commands"
	// Interactive is a shell or interpreter that waits for typing: its name.
	Interactive shell.Hazard = "interactive"
	// UnlistedFiles would land among guarded files: the archive or folder that holds them.
	UnlistedFiles shell.Hazard = "unlisted files"

	BadPatch        shell.Hazard = "bad patch"
	UnknownPatch    shell.Hazard = "unknown patch"
	ErasesDisk      shell.Hazard = "erases a disk"
	StopsEnforcer   shell.Hazard = "stops the enforcer"
	TypesInTerminal shell.Hazard = "types in another terminal"
)
