package shell

import (
	"regexp"
	"slices"
	"strings"
)

// PowerShell is read by respelling it as bash. Its blocks and brackets become plain statements, all of
// which are taken to run, and the cmdlets that use files become the programs that do the same.

var (
	cmdlet = regexp.MustCompile(`(^|[\s;|({=])(Get|Set|New|Remove|Add|Clear|Copy|Move|Rename|Out|Write|Test|` +
		`Select|Where|ForEach|Invoke|Start|Stop|Convert(To|From))-[A-Z][A-Za-z]+(\s|$|[;|)}])`)
	// unreadable runs text, or changes files in ways that no cmdlet shows.
	unreadable = regexp.MustCompile(`(?i)\b(Invoke-Expression|iex)\b|Start-Process\b[^;\n]*\b(cmd|RunAs)\b|` +
		`(?s:@".*\$\([^)]*-Item.*"@)|` +
		`(::|\.)(WriteAll\w+|AppendAll\w+|Delete|Move|Copy|MoveTo|CopyTo|CreateText|OpenWrite)\(|` +
		`"[^"\n]*\$\([^)]*-Item`)
	powerToken = regexp.MustCompile(`(?s)<#.*?#>|#[^\n]*|@"\r?\n.*?\n"@|@'\r?\n.*?\n'@|` +
		`\x60\r?\n|&&|\|\||[@$]?[({]|[;\n|)}&=,]|[\d*]?>>?(&\d)?|` +
		`('[^']*'|"(\x60.|[^"\x60])*"|\x60.|[^\s;|(){}&=,>'"\x60])+|['"]`)
	powerVariable = regexp.MustCompile(`(?i)\$(env:)?\w+`)
	drive         = regexp.MustCompile(`^([A-Za-z]):/`)
)

func isCmdlet(program string) bool {
	known, _ := programFor(strings.ToLower(program))
	return known != "" || cmdlet.MatchString(program)
}

// PowerShell follows text in that language.
func (sh *Shell) PowerShell(text string) {
	if !sh.tryPowerShell(Plain(text)) {
		sh.effects.Raise(BadSyntax, "a part of this PowerShell is known only when it runs")
	}
}

// tryPowerShell reports whether all of the text could be read.
func (sh *Shell) tryPowerShell(text string) (read bool) {
	if !sh.Budget.Spend(4 * len(text)) {
		return false
	}
	var r respelling
	for _, token := range powerToken.FindAllString(text, -1) {
		r.add(token)
	}
	r.endPipeline()
	sh.effects.Work()
	ranCmdlet := sh.ranCmdlet
	sh.State.Subshell(func() { read = sh.TryScript(r.done.String()) })
	sh.ranCmdlet = ranCmdlet
	return read && !r.faulty && len(r.outer) == 0 && !unreadable.MatchString(text)
}

// respelling is PowerShell on its way to bash.
type respelling struct {
	done strings.Builder
	// pipeline is the one being read, and outer those that its brackets interrupt.
	pipeline [][]string
	outer    [][][]string
	faulty   bool
}

func (r *respelling) add(token string) {
	if r.pipeline == nil {
		r.pipeline = [][]string{nil}
	}
	last := len(r.pipeline) - 1
	switch token {
	case ";", "\n", "&&", "||":
		r.endPipeline()
	case "|":
		r.pipeline = append(r.pipeline, nil)
	case "(", "{", "$(", "@(", "@{", "${":
		r.pipeline[last] = append(r.pipeline[last], "$_")
		r.outer = append(r.outer, r.pipeline)
		r.pipeline = nil
	case ")", "}":
		r.endPipeline()
		if len(r.outer) == 0 {
			r.faulty = true
			return
		}
		r.pipeline = r.outer[len(r.outer)-1]
		r.outer = r.outer[:len(r.outer)-1]
	case "'", `"`:
		r.faulty = true
	case "&", ",", "`\n", "`\r\n":
	default:
		if HasAnyPrefix(token, `@"`, "@'") && strings.HasSuffix(token, "@") {
			token = "$_" // a here-string
		}
		if !HasAnyPrefix(token, "#", "<#") {
			r.pipeline[last] = append(r.pipeline[last], token)
		}
	}
}

func (r *respelling) endPipeline() {
	var commands []string
	for i, words := range r.pipeline {
		if len(words) > 2 && words[1] == "=" && strings.HasPrefix(words[0], "$") {
			value := `"$_"`
			if len(words) == 3 && strings.ContainsAny(words[2][:1], `"'$`) && len(r.pipeline) == 1 {
				value = bashWord(words[2])
			}
			r.done.WriteString(bashName(powerVariable.FindString(words[0])) + "=" + value + "\n")
			words = words[2:]
		}
		// An expression prints its value.
		if len(words) > 0 && strings.ContainsAny(words[0][:1], "$[") {
			words = append([]string{"echo"}, words...)
		}
		if len(words) == 0 {
			continue
		}
		program, parts := asProgram(words)
		if len(parts) == 0 && program == "rm -r" && i > 0 {
			// What is deleted comes down the pipeline: it is taken to be all that the first command names.
			_, parts = asProgram(r.pipeline[0])
			parts = append(parts[:min(1, len(parts))], ".")[:1]
		}
		isComputed := len(parts) > 0 && strings.Contains(parts[len(parts)-1], "$_")
		r.faulty = r.faulty || isComputed && HasAnyPrefix(program, "rm ", "truncate ")
		commands = append(commands, program+" "+strings.Join(parts, " "))
	}
	r.done.WriteString(strings.Join(commands, " | ") + "\n")
	r.pipeline = nil
}

// asProgram returns the program that does what a command does, and its words in bash.
func asProgram(words []string) (program string, parts []string) {
	if len(words) == 0 {
		return "", nil
	}
	if strings.EqualFold(words[0], "Start-Process") {
		return asProgram(started(words[1:]))
	}
	program, most := programFor(strings.ToLower(words[0]))
	var redirections []string
	for i := 1; i < len(words); i++ {
		name := strings.ToLower(words[i])
		switch {
		case name == "-whatif":
			return "true", nil
		case strings.Contains(name, ">&") && len(name) <= 4:
		case strings.HasSuffix(name, ">") && len(name) <= 3 && i+1 < len(words):
			redirections = append(redirections, strings.TrimPrefix(name, "*")+bashWord(words[i+1]))
			i++
		case program == "" || !strings.HasPrefix(name, "-"):
			parts = append(parts, bashWord(words[i]))
		case name == "-append":
			program = "tee -a"
		case slices.Contains([]string{"-value", "-encoding", "-erroraction", "-ea", "-filter", "-include", "-exclude",
			"-itemtype", "-type", "-tail", "-totalcount", "-depth", "-inputobject"}, name):
			i++
		}
	}
	if most > 0 {
		parts = parts[:min(most, len(parts))]
	}
	if program == "" {
		program = bashWord(strings.TrimSuffix(words[0], ".exe"))
	}
	return program, append(parts, redirections...)
}

// started returns the command that Start-Process runs, given its words. A string of arguments is cut at its spaces.
func started(words []string) (command []string) {
	var arguments []string
	for i := 0; i < len(words); i++ {
		switch name := strings.ToLower(words[i]); {
		case name == "-filepath" && i+1 < len(words):
			arguments = append(fieldsOf(command), arguments...)
			i++
			command = []string{words[i]}
		case slices.Contains([]string{"-windowstyle", "-workingdirectory", "-verb", "-erroraction"}, name):
			i++
		case strings.HasPrefix(name, "-"):
		case command == nil:
			command = []string{words[i]}
		default:
			arguments = append(arguments, fieldsOf(words[i:i+1])...)
		}
	}
	return append(command, arguments...)
}

func fieldsOf(quoted []string) (fields []string) {
	for _, word := range quoted {
		fields = append(fields, strings.Fields(strings.Trim(word, `"'`))...)
	}
	return fields
}

// programFor returns the program for a cmdlet or its alias, and how many of its operands are files, if not all.
func programFor(cmdlet string) (program string, most int) {
	switch cmdlet {
	case "remove-item", "ri", "rm", "del", "erase", "rd", "rmdir":
		return "rm -r", 0
	case "move-item", "mi", "move", "mv", "rename-item", "ren", "rni":
		return "mv", 0
	case "copy-item", "cpi", "copy", "cp":
		return "cp -r", 0
	case "get-content", "gc", "type", "cat":
		return "cat", 0
	case "set-content", "out-file", "tee-object", "export-csv":
		return "tee", 1
	case "add-content", "ac", "new-item", "ni":
		return "tee -a", 1
	case "clear-content", "clc":
		return "truncate -s 0", 0
	case "get-childitem", "gci", "dir", "ls", "get-item":
		return "ls", 0
	case "set-location", "sl", "cd", "push-location":
		return "cd", 1
	case "select-string", "sls":
		return "grep", 0
	case "write-host", "write-output":
		return "echo", 0
	}
	return "", 0
}

// bashWord respells one word, with its quotes, variables and backslashes.
func bashWord(word string) string {
	word = strings.ReplaceAll(word, `\`, "/")
	isLiteral := strings.HasPrefix(word, "'")
	isQuoted := isLiteral || strings.HasPrefix(word, `"`)
	if isQuoted {
		word = strings.TrimSuffix(word[1:], word[:1])
	}
	word = drive.ReplaceAllString(word, "/mnt/$1/")
	word = "'" + strings.NewReplacer("'", `'\''`, "`", "").Replace(word) + "'"
	if !isLiteral {
		word = powerVariable.ReplaceAllStringFunc(word, func(variable string) string {
			if strings.EqualFold(variable, "$null") {
				return "/dev/null"
			}
			return `'"$` + bashName(variable) + `"'`
		})
	}
	// A cmdlet expands these itself, quoted or not.
	if rest, inHome := strings.CutPrefix(word, "'~"); inHome {
		word = `"$HOME"'` + rest
	}
	if isQuoted && !strings.Contains(word, "/*") {
		return word
	}
	return strings.ReplaceAll(word, "*", "'*'")
}

func bashName(variable string) string {
	switch name := strings.TrimPrefix(strings.TrimPrefix(strings.ToUpper(variable), "$"), "ENV:"); name {
	case "USERPROFILE":
		return "HOME"
	case "TEMP", "TMP":
		return "TMPDIR"
	case "":
		return "_"
	default:
		return name
	}
}
