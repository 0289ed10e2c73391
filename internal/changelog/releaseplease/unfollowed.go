package releaseplease

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

// Situation has the facts about a release that decide whether a setting would change it.
type Situation struct {
	// IsFirst says that there is no earlier release.
	IsFirst bool
	// TagPrefix is what stands before the version in the previous release's tag, such as "chart-".
	TagPrefix string
	// Repository is the address of the repository's web page, or "" if that is not known.
	Repository string
	// HasCommit reports whether a commit is among those of the release.
	HasCommit func(hash string) bool
	// Excludes reports whether relbot's own config leaves out the changes to a folder.
	Excludes func(folder string) bool
}

// effect says when a setting makes release-please's result differ from relbot's.
type effect int

const (
	// always is the zero effect, so that a setting that relbot does not know is named too.
	always effect = iota
	// never is for what relbot follows, and for what only concerns how release-please itself runs.
	never
	// onFirstRelease is for what the earlier tags settle in every later release.
	onFirstRelease
	// onPullRequest is for what changes only the release pull request.
	onPullRequest
)

// settingRule describes one of release-please's settings.
type settingRule struct {
	effect effect
	// harmless is the value, as JSON, under which release-please does as relbot does. Empty means false.
	harmless string
}

var settingRules = map[string]settingRule{
	"$schema":                        {effect: never},
	"packages":                       {effect: never},
	"changelog-path":                 {effect: never},
	"changelog-sections":             {effect: never},
	"release-as":                     {effect: never},
	"bump-minor-pre-major":           {effect: never},
	"bump-patch-for-minor-pre-major": {effect: never},
	"extra-files":                    {effect: never},
	"version-file":                   {effect: never},
	"date-format":                    {effect: never},
	"always-update":                  {effect: never},
	"separate-pull-requests":         {effect: never},
	"sequential-calls":               {effect: never},
	"release-search-depth":           {effect: never},
	"commit-search-depth":            {effect: never},
	"commit-batch-size":              {effect: never},
	// These only qualify another setting, which is named in their place.
	"prerelease-type":    {effect: never},
	"force-tag-creation": {effect: never},
	"always-link-local":  {effect: never},
	"skip-snapshot":      {effect: never},
	"snapshot-label":     {effect: never},
	"component-no-space": {effect: never},

	"versioning":                {effect: always, harmless: `"default"`},
	"changelog-type":            {effect: always, harmless: `"default"`},
	"plugins":                   {effect: always, harmless: `[]`},
	"include-v-in-release-name": {effect: always, harmless: `true`},
	"include-commit-authors":    {effect: always},
	"skip-changelog":            {effect: always},
	"skip-github-release":       {effect: always},
	"draft":                     {effect: always},
	"prerelease":                {effect: always},

	"initial-version":  {effect: onFirstRelease, harmless: `"0.1.0"`},
	"bootstrap-sha":    {effect: onFirstRelease},
	"include-v-in-tag": {effect: onFirstRelease, harmless: `true`},
	"package-name":     {effect: onFirstRelease},
	"tag-separator":    {effect: onFirstRelease},

	"pull-request-title-pattern":       {effect: onPullRequest},
	"group-pull-request-title-pattern": {effect: onPullRequest},
	"pull-request-header":              {effect: onPullRequest},
	"pull-request-footer":              {effect: onPullRequest},
	"draft-pull-request":               {effect: onPullRequest},
	"label":                            {effect: onPullRequest},
	"extra-label":                      {effect: onPullRequest},
	"release-label":                    {effect: onPullRequest},
	"signoff":                          {effect: onPullRequest},
}

// Unfollowed lists the package's settings that relbot does not follow, and that would change a release. The names are
// sorted.
func (p *Package) Unfollowed(situation Situation) []string {
	return p.settingsWhere(func(setting document.Node) bool { return p.changesRelease(setting, situation) })
}

// UnfollowedInPullRequest lists the package's settings for the release pull request, none of which relbot follows.
func (p *Package) UnfollowedInPullRequest() []string {
	return p.settingsWhere(func(setting document.Node) bool { return settingRules[setting.Name].effect == onPullRequest })
}

// settingsWhere lists, sorted, the names of the package's settings that pass a test, for a warning that relbot does not
// follow them. It skips a setting that is null or "", and one whose value makes release-please act as relbot does
// anyway.
func (p *Package) settingsWhere(test func(document.Node) bool) []string {
	return lists.Filter(slices.Sorted(maps.Keys(p.written)), func(name string) bool {
		setting := p.written[name]
		value := document.Canonical(setting.Raw)
		isNull := !setting.Exists()
		valueLikeRelbot := cmp.Or(settingRules[name].harmless, "false")
		isHarmless := isNull || value == `""` || value == valueLikeRelbot
		return !isHarmless && test(setting)
	})
}

// changesRelease reports whether a setting makes release-please's release differ from relbot's. A few settings are
// judged by their value, and the rest by settingRules.
func (p *Package) changesRelease(setting document.Node, situation Situation) bool {
	switch setting.Name {
	case "release-type":
		releaseType, isKnown := releaseTypes[setting.Text()]
		return !isKnown || releaseType.hasMoreRules
	case "changelog-host":
		// relbot's links lead to the repository's own host.
		return !strings.HasPrefix(situation.Repository, setting.Text())
	case "last-release-sha":
		// release-please stops at that commit, which matters only if it is among the release's.
		return situation.HasCommit(setting.Text())
	case "include-component-in-tag", "component":
		// relbot copies the previous tag's prefix, which is right only if there is one and it has the component.
		return situation.IsFirst || !strings.HasPrefix(situation.TagPrefix, p.componentInTag())
	case "exclude-paths":
		// They make no difference if relbot's own config leaves out the same folders.
		return !lists.All(p.excludePaths, func(folder string) bool { return situation.Excludes(path.Clean(folder)) })
	}

	effect := settingRules[setting.Name].effect
	return effect == always || (effect == onFirstRelease && situation.IsFirst)
}

// componentInTag returns the name with which release-please would begin the package's tags, or "" if its settings give none.
// relbot copies the previous release's tag instead.
func (p *Package) componentInTag() string {
	if document.Canonical(p.written["include-component-in-tag"].Raw) == "false" {
		return ""
	}
	// A package's name may have a scope or a module's path before it, which its tags lack.
	name := p.written["package-name"].Text()
	return cmp.Or(p.written["component"].Text(), name[strings.LastIndex(name, "/")+1:])
}
