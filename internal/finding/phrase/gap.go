package phrase

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Gaps has a sentence for each gap. Where several schemas leave the same one, it stands once.
func Gaps(gaps []finding.Gap) []text.Rich { return lists.Distinct(gaps, Gap) }

// Gap says what was not checked, and why.
func Gap(gap finding.Gap) text.Rich {
	switch gap := gap.(type) {
	case finding.SavedGap:
		return text.Plain(string(gap))
	case finding.InRelease:
		return text.Richf("%s: %s", gap.Release, Gap(gap.Gap))
	}

	for _, word := range []func(finding.Gap) text.Rich{gapInSchemas, gapInRepository, gapInUsersFiles, gapInScan, gapInSource, gapInProbe} {
		if sentence := word(gap); sentence != "" {
			return sentence
		}
	}
	panic(fmt.Sprintf("the gap %T has no sentence", gap))
}

// gapInSchemas returns the sentence for a gap in the comparison of two schemas. It returns "" for any other sort of gap,
// so that Gap tries the next function.
func gapInSchemas(gap finding.Gap) text.Rich {
	switch gap := gap.(type) {
	case finding.OtherDocuments:
		documents := text.Count(gap.Count, "other document")
		if gap.Side != "" {
			documents += " on the " + string(gap.Side) + " side"
		}
		return text.Richf("Passed over %s: not %s.", documents, gap.Format.Describe())
	case finding.NotProbed:
		return text.Marked("A Terraform dump does not show defaults, `ForceNew` or validators, so changes to those are not seen. " +
			"With two built providers, `--probe` asks for them.")
	case finding.SectionUnshown:
		return text.Richf("The %s dump has no %s section, which OpenTofu leaves out. Not compared: %s.",
			gap.Side, gap.Kind.Noun(), text.SomeAsCode(gap.Subjects, itemsShown))
	case finding.SpecsDiffer:
		return "The two specs were made in different ways. Not compared: " + leftOutOfSpecs(gap) + "."
	case finding.KindsInferred:
		return "Without paths, the served kinds are inferred from the definitions, and scopes and subresources are not compared."
	case finding.ConversionUndeclared:
		return text.Richf("Served versions differ in shape and no conversion is declared, so packaging has to patch in a webhook: %s.",
			text.SomeAsCode(gap.CRDs, itemsShown))
	case finding.SuccessorMissing:
		return text.Richf("`%s:%d`: the new schema has no %s, so that is not named as the successor of %s.",
			gap.File, gap.Line, text.AsCode(gap.Name), text.AsCode(gap.Of.Address(finding.AsInCode)))
	case finding.SingleVersion:
		return text.Richf("With one version, there is nothing to compare in %s.", text.SomeAsCode(gap.CRDs, itemsShown))
	}
	return ""
}

// leftOutOfSpecs lists what only one of two Kubernetes specs can show, each with the reason.
func leftOutOfSpecs(gap finding.SpecsDiffer) text.Rich {
	var parts []text.Rich
	if gap.Enums {
		parts = append(parts, "enums, which only a live server's spec shows")
	}
	if gap.Defaults {
		parts = append(parts, "defaults, which OpenAPI v2 leaves out")
	}
	if len(gap.Groups) > 0 {
		// The core group has no name.
		groups := lists.Map(gap.Groups, func(group string) string { return cmp.Or(group, "core") })
		parts = append(parts, text.Richf("the groups that the v3 documents do not cover (%s)", text.SomeAsCode(groups, itemsShown)))
	}
	return text.JoinRich(parts, "; ")
}

// gapInRepository words a gap in the search of a repository or its history, and is empty for any other.
func gapInRepository(gap finding.Gap) text.Rich {
	switch gap := gap.(type) {
	case finding.SubmoduleUnread:
		return text.Richf("The submodule %s was not read. It is at the same commit on both sides.", text.AsCode(gap.Path))
	case finding.FolderUnsearched:
		return text.Richf("The submodule or linked folder %s was not searched for schemas. The config can list a path in it.", text.AsCode(gap.Path))
	case finding.GoModuleUnread:
		return text.Richf("Whether Go users can fetch the SDK of `%s`: %v.", gap.Schema, gap.Problem)
	case finding.OtherProjects:
		return text.Richf("Every project but %s. Give --project %s.", text.AsCode(gap.Checked), text.List(lists.Map(gap.Others, text.AsCode), "or"))
	case finding.StorageUnknown:
		return text.Richf("What %s stored is not known, since the CRDs there could not be read.", text.Some(gap.Releases, itemsShown))
	}
	return ""
}

// gapInUsersFiles words a gap in what was read or decided of a user's files, and is empty for any other.
func gapInUsersFiles(gap finding.Gap) text.Rich {
	switch gap := gap.(type) {
	case finding.Unreadable:
		return text.Richf("Could not be read: %s", gap.Problem)
	case finding.NoManifests:
		return text.Richf("Passed over what is empty, or has no `apiVersion` or no kind, in %s.", text.SomeAsCode(gap.Files, 5))
	case finding.PlacesUnrendered:
		return text.Richf("Placeholders, patches, templates and what they include are not rendered: %s. Give what they render to.",
			text.SomeAsCode(gap.Places, 5))
	case finding.FilesUnread:
		return text.Richf("Test, query and Terragrunt files are not read: %s.", text.SomeAsCode(gap.Files, 3))
	case finding.ProgramUnread:
		return text.Richf("%s: a program in %s is not read. Give what \"pulumi stack export\" prints.", text.AsCode(gap.File), gap.Runtime)
	case finding.TokensUnknown:
		return text.Richf("Neither schema has %s.", text.SomeAsCode(gap.Tokens, itemsShown))
	case finding.ModuleUnread:
		return moduleUnread(gap)
	case finding.PartlyValidated:
		return partlyValidated(gap)
	case finding.VersionNeverServed:
		return text.Richf("Neither release serves `%s`, so it was not validated: %s.", gap.Kind, text.SomeAsCode(gap.Places, 5))
	case finding.OldFaults:
		return text.Richf("Both releases refuse or drop these, so they are no hits: %s.", text.Some(lists.Map(gap.Fields, fieldAt), 5))
	case finding.NothingUsed:
		return text.Richf("Nothing in these files belongs to %s.", text.AsCode(gap.Schema))
	case finding.Undecided:
		words := Group{gap.Change}.words(InChangelog)
		reason := text.Plain(indecisions[gap.Why])
		if gap.File != "" {
			reason += text.Richf(", at `%s`", FileLine(gap.File, gap.Line))
		}
		return text.Richf("%s: %s %s %s.", reason, words.Noun, text.AsCode(gap.Change.Address(finding.Bare)), words.Predicate())
	case finding.MoreUndecided:
		return text.Richf("%s: %s, which `--all` lists.", indecisions[gap.Why], text.Count(gap.Count, "more change"))
	}
	return ""
}

// moduleUnread says which root modules lack a remote module, and what to run there.
func moduleUnread(gap finding.ModuleUnread) text.Rich {
	calls := lists.Map(gap.Calls, func(call finding.ModuleCall) text.Rich {
		return text.Richf("`%s` at `%s`", call.Address, FileLine(call.File, call.Line))
	})

	roots := text.Richf("the root modules %s", text.SomeAsCode(gap.Roots, 5))
	where := "in each"
	if len(gap.Roots) == 1 {
		roots = text.Richf("the root module `%s`", gap.Roots[0])
		where = "there"
	}
	if slices.Equal(gap.Roots, []string{"."}) {
		roots = "the root module in the current folder"
	}
	return text.Richf("The remote module `%s` is not installed for %s, so it was not followed from there: %s. Run `terraform get` %s.",
		gap.Source, roots, text.Some(calls, 3), where)
}

// partlyValidated returns the gap's sentence for a user's manifests whose apiVersion only the new release serves, and
// that could not be validated in full. Under a CRD that is because they are not yet rendered. Under an OpenAPI spec,
// only the names of their fields are ever checked.
func partlyValidated(gap finding.PartlyValidated) text.Rich {
	places := text.SomeAsCode(gap.Places, 5)
	if gap.Format == schema.CRD {
		return text.Richf("Only the new release serves these, and they cannot be validated in full until they are rendered: %s.", places)
	}
	return text.Richf("Only the new release serves these, and their values are not validated against an OpenAPI spec: %s.", places)
}

// fieldAt names a field of a manifest with its line, or only the line for a whole object.
func fieldAt(field finding.FieldAt) text.Rich {
	if field.Path.IsEmpty() {
		return text.Richf("the object at `%s`", FileLine(field.File, field.Line))
	}
	return text.Richf("`%s` at `%s`", field.Path.String(), FileLine(field.File, field.Line))
}

var indecisions = map[finding.Indecision]string{
	finding.NeedsState:          "No state file or stack export was given as a PATH",
	finding.NeedsCode:           "State does not show all that code uses",
	finding.BeyondValidation:    "Validation does not show whether this matters",
	finding.CELNotRun:           "An object is refused before its CEL rules are tried",
	finding.HasPlaceholder:      "It depends on a placeholder",
	finding.NotRendered:         "What is not rendered may use it",
	finding.InUnreadProgram:     "A program that was not read may use it",
	finding.CallsNotStored:      "A stack does not show which functions and types its program uses",
	finding.UnknownToken:        "An unknown type token may stand for it",
	finding.HandedOnWhole:       "An object is handed on as a whole, and not followed",
	finding.ConfiguredElsewhere: "The provider may be configured elsewhere",
	finding.EngineUnknown:       "The files do not show which version of Terraform runs them",
	finding.InUnreadFile:        "A file that was not read may use it",
	finding.InUnreadModule:      "A module that was not read may use it",
	finding.AfterFailure:        "An expression fails before it comes to this",
	finding.PassedToArgument:    "Another resource is given it, and what reads that is not followed",
	finding.InPartOfModule:      "Only some of a module's files were given",
	finding.MoveNotTried:        "Only the provider knows whether it takes the moved block",
	finding.AudienceUnknown:     "No rule says whom this concerns",
}

// gapInScan words a gap in a scan of manifests, and is empty for any other.
func gapInScan(gap finding.Gap) text.Rich {
	switch gap := gap.(type) {
	case finding.PastTheTable:
		return text.Richf("The table has no spec past %s. For %s, apiVersions are judged by Kubernetes' plans, and fields as they were in %s.",
			gap.Newest, gap.Targets, gap.Newest)
	case finding.TooNew:
		return text.Richf("Unknown up to %s, and either newer or misspelt: %s.", gap.Newest, text.SomeAsCode(gap.Names, len(gap.Names)))
	case finding.ForeignKinds:
		return text.Richf("%s of kinds that Kubernetes does not serve by itself: %s.",
			text.Count(gap.Count, "manifest"), text.SomeAsCode(gap.Kinds, len(gap.Kinds)))
	}
	return ""
}
