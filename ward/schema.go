package ward

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"familiar/model"
)

// FieldDialect marks the problem of a ward.toml that is written for the coven daemon.
const FieldDialect = "dialect"

const (
	vetoKey = "human_veto_window_hours"
	day     = 24 * time.Hour
	// longestWait keeps a huge number of hours or seconds from overflowing into a short wait.
	longestWait = 100 * 365 * day
)

// coreFiles are those that every ward must list as protected.
func coreFiles() []string {
	return []string{model.SoulFile, model.IdentityFile, model.MemoryFile, model.WardFile}
}

// tierRules returns the gate that a tier must name, and the key that only some tiers have.
func tierRules(tier model.Tier) (gate string, extra []string) {
	switch tier {
	case model.TierAuto:
		return "regression_suite", []string{vetoKey}
	case model.TierFamiliarReview:
		return "familiar_coherence_check", []string{vetoKey}
	case model.TierHumanReview:
		return "human_approval", nil
	case model.TierHumanRequired:
		return "human_approval_with_rationale", []string{"audit_log"}
	}
	return "", nil
}

// readContract reads the tables of the RFC, and holds them to its schema.
func (w *Ward) readContract(root node) {
	w.readMeta(root.require("meta", "a [meta] table with version, familiar and person"))

	protected := root.require("protected", "a [protected] table with files and invariants")
	protected.only("files", "invariants")
	w.protected = protected.require("files", "files = "+tomlList(coreFiles())).texts(1, 1)
	const someInvariants = `invariants = ["familiar.name == '…'", "familiar.person == '…'"]`
	for _, item := range protected.require("invariants", someInvariants).items(1) {
		w.invariants = append(w.invariants, parseInvariant(item.text(5), item.line()))
	}

	editable := root.require("editable", "an [editable] table with paths and harness_blocks")
	editable.only("paths", "patterns", "harness_blocks")
	w.editable = editable.require("paths", `paths = ["TOOLS.md"]`).texts(0, 1)
	w.editable = append(w.editable, editable.at("patterns").texts(0, 0)...)
	w.blocks = readBlocks(editable.require("harness_blocks",
		"harness_blocks with the blocks that the tiers name, or let `familiar init` do it"))

	tiers := root.require("approval_tiers", "[approval_tiers.auto] and [approval_tiers.human_review]")
	tiers.only("auto", "familiar_review", "human_review", "human_required")
	for _, tier := range model.Tiers() {
		table := tiers.at(string(tier))
		if tier == model.TierAuto || tier == model.TierHumanReview {
			tiers.require(string(tier), "["+table.name+"] with blocks and gate")
		}
		w.readTier(tier, table)
	}

	audit := root.at("audit")
	audit.only("log_path", "retention_days", "log_all_proposals", "log_rejections", "log_approvals")
	w.Audit = Audit{
		LogPath:         audit.at("log_path").text(0),
		RetentionDays:   int(readDuration(audit.at("retention_days"), day) / day),
		LogAllProposals: audit.at("log_all_proposals").flag(),
		LogRejections:   audit.at("log_rejections").flag(),
		LogApprovals:    audit.at("log_approvals").flag(),
	}
}

func (w *Ward) readMeta(meta node) {
	meta.keys() // any key is allowed, but it has to be a table
	w.Meta = Meta{
		Version:  readMatching(meta.require("version", `version = "1.0.0"`), `^\d+\.\d+\.\d+$`, "1.0.0"),
		Familiar: meta.require("familiar", `familiar = "…" with the name in SOUL.md`).text(1),
		Person:   meta.require("person", `person = "…" with the name of whom the familiar belongs to`).text(1),
	}
	for _, key := range []string{"created", "last_modified"} {
		readMatching(meta.at(key), `^\d{4}-\d\d-\d\d$`, "2026-03-04")
	}
	meta.at("author").text(0) // only its type is checked
}

func readMatching(n node, pattern, example string) string {
	text := n.text(0)
	if n.isText() && !regexp.MustCompile(pattern).MatchString(text) {
		n.violates("pattern", fmt.Sprintf("is %q", text), fmt.Sprintf("write it like %q", example))
	}
	return text
}

func (w *Ward) readTier(tier model.Tier, table node) {
	wanted, extra := tierRules(tier)
	table.only(append([]string{"blocks", "gate", "cave_board_card"}, extra...)...)
	readBlocks(table.require("blocks", `blocks = ["…"] with names from editable.harness_blocks`))
	line := fmt.Sprintf("gate = %q", wanted)
	if gate := table.require("gate", line); gate.present() && gate.value != wanted {
		gate.violates("const", "is not this tier's gate", "write "+line)
	}
	table.at("cave_board_card").flag() // only its type is checked
	// An unset window is the schema's default, so that nothing applies unseen.
	switch tier {
	case model.TierAuto:
		w.windows[tier] = cmp.Or(readDuration(table.at(vetoKey), time.Hour), 2*day)
	case model.TierFamiliarReview:
		w.windows[tier] = cmp.Or(readDuration(table.at(vetoKey), time.Hour), day)
	case model.TierHumanRequired:
		table.at("audit_log").flag()
	}
}

// readDuration reads a count of some unit. It is zero when unset.
func readDuration(n node, unit time.Duration) time.Duration {
	return time.Duration(min(n.count(), int64(longestWait/unit))) * unit
}

func readBlocks(n node) []string {
	var blocks []string
	seen := map[string]bool{}
	for _, item := range n.items(1) {
		block := item.text(0)
		if !item.isText() {
			continue
		}
		if trimSpace(block) == "" {
			item.violates("pattern", "is blank", "name a block, or remove the entry")
		} else if seen[block] {
			item.report(schemaField(n.pointer, "uniqueItems"),
				fmt.Sprintf("%s lists %q twice", n.name, block), "remove one")
		}
		seen[block] = true
		blocks = append(blocks, block)
	}
	return blocks
}

// checkMeaning makes the contract's checks that a schema cannot, on a ward that meets the schema.
func (w *Ward) checkMeaning(root node) {
	files := root.at("protected").at("files")
	for _, name := range coreFiles() {
		if !slices.Contains(w.protected, name) {
			files.report(files.name, name+" is not listed as protected",
				fmt.Sprintf("add %q, spelled just so, to protected.files", name))
		}
	}
	invariants := root.at("protected").at("invariants")
	for _, fact := range []string{"familiar.name", "familiar.person"} {
		mentions := func(i Invariant) bool { return strings.Contains(i.Text, fact) }
		if !slices.ContainsFunc(w.invariants, mentions) {
			invariants.report(invariants.name, "no invariant holds "+fact,
				fmt.Sprintf(`add "%s == '…'" to protected.invariants`, fact))
		}
	}
	if paths := root.at("editable").at("paths"); len(paths.items(0)) == 0 {
		paths.report(paths.name, "nothing is editable", `list a path, such as "TOOLS.md"`)
	}
	w.assignTiers(root.at("approval_tiers"))
}

// assignTiers puts each declared block in the one tier that lists it.
func (w *Ward) assignTiers(tiers node) {
	declared := setOf(w.blocks)
	for _, tier := range tiers.keys() {
		blocks := tiers.at(tier).at("blocks")
		for _, item := range blocks.items(0) {
			block := item.text(0)
			if earlier, claimed := w.tiers[block]; claimed {
				item.report(blocks.name, fmt.Sprintf("block %q is in both %s and %s", block, earlier, tier),
					"keep it in one tier")
			}
			if !declared[block] {
				item.report(blocks.name, fmt.Sprintf("block %q is not in editable.harness_blocks", block),
					"add it there, or let `familiar init` do it")
			}
			w.tiers[block] = model.Tier(tier)
		}
	}
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// isCovenDialect recognises the other format that goes by the name ward.toml.
func isCovenDialect(root node) bool {
	return !root.at("protected").present() && slices.ContainsFunc(
		[]string{"principal_key_fingerprint", "protected_surface", "surface", "default_tier"},
		func(key string) bool { return root.at(key).present() })
}

func covenDialect() model.Problem {
	return model.Problem{
		File: model.WardFile, Line: 1, Field: FieldDialect,
		Message: "this ward is in the coven daemon's dialect (principal_key_fingerprint, [[surface]]), " +
			"not the contract's; no file satisfies both",
		Fix: "bring back the ward.toml.v01.bak that `coven ward migrate` kept, " +
			"or move this one away and run `familiar init`",
	}
}
