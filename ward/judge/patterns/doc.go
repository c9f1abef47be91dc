// Package patterns is the language in which the person's rules and the built-in lines are written.
// Compile reads a rule's text, and a Subject says whether one call matches. What a match means for
// the verdict is for package judge to say.
package patterns
