// Package scripts reads code that is not the shell's, such as Python, JavaScript, sed or awk, as far as
// its strings and the names of its calls go. It says what the code could change, run or delete. It parses
// no language whole, and knows no file and no rule. Start at Reach.
package scripts
