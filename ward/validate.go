package ward

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
)

// ContractVersion is the version of RFC-0001 that Validate checks.
const ContractVersion = "0.7.0"

const (
	auditDir  = "audit"
	crossFile = "cross-file"
)

// Report is how a workspace stands against the contract.
type Report struct {
	Valid      bool             `json:"valid"`
	Violations []model.Problem  `json:"violations"`
	Properties []model.Property `json:"properties"`
	// Notes do not affect conformance: why a valid ward would not load, and invariants that do not hold.
	Notes []model.Problem `json:"notes"`
}

// Validate checks the structural conformance of the workspace in dir.
func Validate(dir string) Report {
	unreadable := map[string]error{}
	report := Check(func(rel string) []byte {
		name := filepath.Join(dir, rel)
		if _, err := os.Stat(name); err == nil && rel == model.MemoryFile {
			return []byte{} // the contract never reads it
		}
		content, err := model.ReadFile(name, model.MaxDocumentBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable[rel] = err
		}
		return content
	})
	for i, v := range report.Violations {
		if err := unreadable[v.File]; err != nil {
			report.Violations[i] = cannotRead(v.File, "file", err)
		}
	}
	return newReport(append(report.Violations, checkAuditDir(dir)...), report.Notes)
}

// Check is Validate for file contents, where nil means missing. It leaves out audit/.
func Check(read func(rel string) []byte) Report {
	soul := read(model.SoulFile)
	identity := read(model.IdentityFile)
	violations := append(
		checkProse(model.SoulFile, soul, minSoulLength, prose().soul),
		checkProse(model.IdentityFile, identity, minIdentityLength, prose().identity)...)
	var notes []model.Problem
	if content := read(model.WardFile); content == nil {
		violations = append(violations, missingFile(model.WardFile))
	} else {
		w, inWard, unenforceable := parse(content)
		violations = slices.Concat(violations, inWard, checkNames(soul, w))
		for _, problem := range unenforceable {
			problem.Message = "the ward will not load: " + problem.Message
			notes = append(notes, problem)
		}
		if len(inWard) == 0 {
			notes = append(notes, w.Broken(model.ParseIdentity(string(soul), string(identity), ""))...)
		}
	}
	if read(model.MemoryFile) == nil {
		violations = append(violations, missingFile(model.MemoryFile))
	}
	return newReport(violations, notes)
}

func checkNames(soul []byte, w *Ward) []model.Problem {
	name, line := SoulName(soul)
	if w == nil || name == "" || w.Meta.Familiar == "" || strings.EqualFold(name, w.Meta.Familiar) {
		return nil
	}
	return []model.Problem{{
		File: crossFile, Field: "name consistency",
		Message: fmt.Sprintf("SOUL.md:%d says %q, but meta.familiar in ward.toml says %q",
			line, name, w.Meta.Familiar),
		Fix: "make the two the same; the last `## I am` heading counts, to the end of its line",
	}}
}

func cannotRead(file, field string, err error) model.Problem {
	return model.Problem{
		File: file, Field: field,
		Message: "it cannot be read: " + err.Error(),
		Fix:     "check that it is an ordinary file that you may read",
	}
}

// The contract's five properties of a familiar.
const (
	namedIdentity    = "Named Identity"
	definedPurpose   = "Defined Purpose"
	boundedAuthority = "Bounded Authority"
	persistentMemory = "Persistent Memory"
	humanBelonging   = "Human Belonging"
)

func newReport(violations, notes []model.Problem) Report {
	report := Report{
		Valid: len(violations) == 0,
		// Never nil, so that JSON has [] for none.
		Violations: append([]model.Problem{}, violations...),
		Notes:      append([]model.Problem{}, notes...),
	}
	names := []string{namedIdentity, definedPurpose, boundedAuthority, persistentMemory, humanBelonging}
	for _, name := range names {
		property := model.Property{Name: name}
		for _, v := range violations {
			if slices.Contains(propertiesFailedBy(v), name) {
				property.Unmet = append(property.Unmet, v)
			}
		}
		report.Properties = append(report.Properties, property)
	}
	return report
}

// propertiesFailedBy returns the properties that a violation counts against.
func propertiesFailedBy(v model.Problem) []string {
	switch v.File {
	case model.SoulFile:
		switch v.Field {
		case "file", "content":
			return []string{namedIdentity, definedPurpose, boundedAuthority}
		case "name":
			return []string{namedIdentity}
		case "boundaries":
			return []string{boundedAuthority}
		}
		return []string{definedPurpose}
	case model.IdentityFile, crossFile:
		return []string{namedIdentity}
	case model.MemoryFile:
		return []string{persistentMemory}
	case model.WardFile:
		if v.Field == "protected.invariants" || strings.HasPrefix(v.Field, "schema /meta") {
			return []string{humanBelonging}
		}
		for _, table := range []string{"protected", "editable", "approval_tiers"} {
			if strings.HasPrefix(strings.TrimPrefix(v.Field, "schema /"), table) {
				return []string{boundedAuthority}
			}
		}
		return []string{boundedAuthority, humanBelonging}
	}
	return []string{boundedAuthority, persistentMemory}
}
