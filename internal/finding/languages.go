package finding

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// AffectsEverySDK reports whether the change is not limited to some of Pulumi's languages.
func (r Reach) AffectsEverySDK() bool { return r.Languages == nil }

// OnlyIn is the value of Reach.Languages for a change that affects these SDKs: a sorted list, or nil for all of them.
func OnlyIn(languages ...schema.Language) []schema.Language {
	if spared := lists.Without(schema.SDKLanguages(), languages); len(spared) == 0 {
		return nil
	}
	return slices.Sorted(slices.Values(languages))
}

// EitherLanguages returns the Pulumi SDKs that are in either of two lists, for merging two findings. In the arguments and
// the result, nil stands for every SDK.
func EitherLanguages(a, b []schema.Language) []schema.Language {
	if a == nil || b == nil {
		return nil
	}
	return OnlyIn(lists.Union(a, b...)...)
}

// LanguagesOf lists the SDKs that any of the findings affects, and is nil for all of them.
func LanguagesOf(findings []*Finding) []schema.Language {
	languages := findings[0].Languages
	for _, f := range findings[1:] {
		languages = EitherLanguages(languages, f.Languages)
	}
	return languages
}
