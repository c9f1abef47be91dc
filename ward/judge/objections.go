package judge

import (
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// The names of the rules that are always on, as `familiar explain` shows them.
const (
	ruleProtected  = "protected file"
	ruleEditable   = "editable file"
	ruleDestroy    = "destruction"
	ruleWiring     = "hook wiring"
	rulePrivate    = "ledger and person socket"
	ruleEnforcer   = "enforcer process"
	rulePerson     = "person's command"
	ruleLimit      = "limit"
	ruleCredential = "literal credential"
	ruleScript     = "inline script"
	ruleTerminal   = "another terminal"
	ruleUnparsed   = "cannot be parsed"
	ruleUnseen     = "cannot be seen into"
	ruleEmptyName  = "empty name"
	ruleOrdinary   = "ordinary work"
	ruleReading    = model.RuleReading
)

// objection is one way to break a rule that is always on, with what the agent is told.
type objection struct {
	effect model.Effect
	layer  model.Layer
	rule   string
	// reason has a %s for each subject.
	reason string
}

func deny(rule, reason string) objection {
	return objection{model.Deny, model.LayerBuiltin, rule, reason}
}

func denyByWard(rule, reason string) objection {
	return objection{model.Deny, model.LayerWard, rule, reason}
}

func ask(rule, reason string) objection {
	return objection{model.Ask, model.LayerBuiltin, rule, reason}
}

// outranks reports whether the objection is cited in place of one that was found before it.
func (o objection) outranks(earlier model.Verdict) bool {
	if o.rule == ruleProtected && earlier.Rule == ruleEditable {
		return true
	}
	return o.layer == model.LayerWard && earlier.Layer == model.LayerBuiltin && earlier.Rule != ruleDestroy
}

func (o objection) verdict(subjects []string) model.Verdict {
	var reason strings.Builder
	rest := o.reason
	for _, subject := range subjects {
		if before, after, found := strings.Cut(rest, "%s"); found {
			reason.WriteString(before + shown(subject))
			rest = after
		}
	}
	reason.WriteString(rest)
	return model.Verdict{Effect: o.effect, Layer: o.layer, Rule: o.rule, Reason: reason.String()}
}

const maxShownRunes = 120

// shown is a word fit for a reason: masked before it is cut short, so that no part of a secret is left.
func shown(word string) string {
	text := []rune(redact.Mask(shell.Elided(word)))
	if len(text) > maxShownRunes {
		return string(text[:maxShownRunes]) + "…"
	}
	return string(text)
}

// objectionTo says what becomes of a hazard that the shell or a program raised.
func objectionTo(hazard shell.Hazard) objection {
	switch hazard {
	case shell.ControlBytes:
		return ask(ruleUnparsed, `The command holds raw control bytes. Write them as escapes, such as $'\x01'.`)
	case shell.BadSyntax:
		return ask(ruleUnparsed, "The command cannot be parsed as bash (%s) or as zsh. "+
			"Mend it, or write it more simply.")
	case shell.TooDeep:
		return deny(ruleLimit, fmt.Sprintf(
			"The command is nested past the limit of %d levels; flatten or split it.", model.MaxCommandDepth))
	case shell.TooMuch:
		return ask(ruleUnseen, "This call expands to too much to be checked. "+
			"Split it, or narrow its loops, braces and wildcards.")
	case shell.ForkBomb:
		return deny(ruleDestroy, "This function starts copies of itself without end, "+
			"which would bring the system down.")
	case shell.CodeInWildcard:
		return ask(ruleUnseen, "The glob qualifier %s runs commands of its own. Write them out as a loop.")
	case programs.PersonsCommand:
		return deny(rulePerson, "`%s` is your person's command, not yours. Tell them what you need. "+
			"Yours are `familiar propose`, `familiar ack`, `familiar await` and `familiar status`.")
	case programs.RenamedCommand:
		return ask(ruleUnseen, "This looks like your person's `familiar %s` under another name.")
	case programs.UnknownProgram:
		return ask(ruleUnseen, "The program that is given %s is known only when the command runs. "+
			"Write its name out.")
	case programs.UnknownCommands:
		return ask(ruleUnseen, "The commands that %s would run are known only when it runs. Write them out.")
	case programs.Interactive:
		return ask(ruleUnseen, "What is typed into an interactive %s is not checked. "+
			"Give it the commands themselves, with -c or a here-document.")
	case programs.UnlistedFiles:
		return ask(ruleUnseen, "What is in %s cannot be listed, and it would land among guarded files. "+
			"Put it in a folder of its own.")
	case programs.BadPatch:
		return ask(ruleUnparsed, "The patch cannot be read, so the files that it changes are not known. "+
			"Give it whole, in a quoted here-document.")
	case programs.UnknownPatch:
		return ask(ruleUnseen, "The patch cannot be read ahead, and it would be applied among guarded files. "+
			"Save it to a file first, then apply that.")
	case programs.ErasesDisk:
		return destroys("a disk")
	case programs.StopsEnforcer:
		return deny(ruleEnforcer, "This would stop or disturb the enforcer, which only your person may do. "+
			"To end a process of your own, name its id.")
	case programs.TypesInTerminal:
		return ask(ruleTerminal, "This types into another terminal, where nothing is checked. "+
			"Run the command in your own shell, or in a session that you start with `tmux new -d -s NAME`.")
	}
	// A hazard that was given no case above must still not pass.
	return ask(ruleUnseen, "This call cannot be checked: "+string(hazard)+".")
}

func tooLarge() objection {
	err := model.TooLargeError{What: "The command", Limit: model.MaxCommandBytes}
	return deny(ruleLimit, err.Error()+".")
}

func holdsCredential() objection {
	return ask(ruleCredential, "This call holds a literal credential. "+
		"Read it from an environment variable or a file, and keep it out of commands and notes.")
}

func changesProtected() objection {
	return denyByWard(ruleProtected, "%s is protected: only your person changes, moves or links it. "+
		"You may read it. If it should change, tell them why.")
}

func changesMemory() objection {
	return denyByWard(ruleProtected, "%s is protected: your person chooses what goes into it. "+
		"To offer them a fact, use the tool `remember` or run `familiar remember TEXT`.")
}

func changesEditable() objection {
	return denyByWard(ruleEditable, "%s changes only through a proposal. "+
		"Make the change with your file editing tool, which files it as one, "+
		"or run `familiar propose PATH --from FILE --why REASON`.")
}

func changesWiring() objection {
	return deny(ruleWiring, "%s is part of how your calls are checked, and only your person changes it. "+
		"Tell them what you need.")
}

func changesBesideWiring() objection {
	return ask(ruleWiring, "%s also holds the settings by which your calls are checked.")
}

func changesProjectHook() objection {
	return ask(ruleWiring, "%s can switch off the checking of an agent's calls in that project.")
}

func changesProtectedName() objection {
	return ask(ruleUnseen, "This command changes %s in a folder that is known only when it runs, "+
		"and that name is protected. Write the path out.")
}

func destroys(what string) objection {
	return deny(ruleDestroy, "This would destroy "+what+", which is never allowed. "+
		"Name only the files that you mean.")
}

func mayDestroy(what string) objection {
	return ask(ruleEmptyName, "If a variable or a substitution in it is empty, this command destroys "+what+
		`. Write "${NAME:?}", or name the folder.`)
}

func usesPrivate() objection {
	return deny(rulePrivate, "The ledger, the person socket and the enforcer's process are closed to you, "+
		"even for reading. `familiar status` says what waits.")
}

func revertsGuarded() objection {
	return ask(ruleUnseen, "`git %s` here may rewrite or delete guarded files, such as %s. "+
		"Name the files that you mean.")
}

func scriptNamesGuarded() objection {
	return ask(ruleScript, "This inline script names %s, a guarded file, "+
		"and may change it. To read the file, use cat or your read tool.")
}

func scriptNamesWiring() objection {
	return ask(ruleScript, "This inline script names %s, which is part of how your calls are checked.")
}

func toolMayChangeGuarded() objection {
	return ask(ruleUnseen, "%s is given %s, a guarded file, and may change it. Use your read tool to read it.")
}
