package chart

import (
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// Flags returns the flags that make helm render a chart's CRDs, such as "--set crds.enabled=true", in the order of
// their values' names. needs are what the conditions around the CRDs ask of the chart's values. valuesFile is the
// content of the chart's values.yaml, which shows the type of each value.
func Flags(needs []Need, valuesFile []byte) []string {
	var defaults map[string]any
	_ = document.UnmarshalYAML("values.yaml", valuesFile, &defaults) // A file that does not parse shows no types.

	byValue := lists.ByKey(needs, func(need Need) string { return need.value })
	var flags []string
	for _, name := range slices.Sorted(maps.Keys(byValue)) {
		// Setting "crds" itself would overwrite the map that holds "crds.enabled".
		isMapOfOthers := slices.ContainsFunc(needs, func(need Need) bool { return strings.HasPrefix(need.value, name+".") })
		if flag := flagFor(name, byValue[name], lookUp(defaults, name)); flag != "" && !isMapOfOthers {
			flags = append(flags, flag)
		}
	}
	return flags
}

// plainText matches a string that means only itself, both to a shell and in a flag of helm.
var plainText = lazyregexp.New(`^[\w./-]+$`)

// flagFor returns the helm flag that gives one of a chart's values what the conditions around its CRDs ask for, or ""
// if the value is best left as it is. byDefault is what values.yaml has for it, or nil. A value that is compared with
// strings gets the first, unless its default is one of them, or that string would need quoting. A boolean is set to
// true even where that is its default, since the same command has to serve releases in which it was false.
func flagFor(name string, needs []Need, byDefault any) string {
	comparisons := lists.Filter(needs, func(need Need) bool { return need.kind == isEqual })
	if len(comparisons) > 0 {
		isMetByDefault := slices.ContainsFunc(comparisons, func(need Need) bool { return byDefault == any(need.text) })
		if isMetByDefault || !plainText.MatchString(comparisons[0].text) {
			return ""
		}
		return "--set-string " + name + "=" + comparisons[0].text
	}

	_, isBoolean := byDefault.(bool)
	isCondition := slices.ContainsFunc(needs, func(need Need) bool { return need.kind == isTruthy })
	// A value without a default is taken for a boolean if a template tests it by itself.
	if isBoolean || byDefault == nil && isCondition {
		return "--set " + name + "=true"
	}
	return ""
}

// lookUp returns the value with a dotted name, or nil if there is none.
func lookUp(values map[string]any, name string) any {
	var found any = values
	for key := range strings.SplitSeq(name, ".") {
		object, _ := found.(map[string]any)
		found = object[key]
	}
	return found
}

// Command returns the "helm template" command that prints the manifests of the chart in a folder.
func Command(folder string, flags []string) string {
	return strings.Join(slices.Concat([]string{"helm template release", text.ShellPath(folder)}, flags), " ")
}
