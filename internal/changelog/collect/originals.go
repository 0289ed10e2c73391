package collect

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// These are the words of a phrase such as "Automated cherry pick of #12 and #15 to release-1.8".
var (
	// backportManners may stand before the verb.
	backportManners = []string{"semi", "automated", "manual"}
	// backportVerbs include "pick", for the two words of "cherry pick".
	backportVerbs = []string{"backport", "cherrypick", "cherry", "pick"}
	// backportFillers may stand before and between the numbers.
	backportFillers = []string{"of", "pr", "prs", "and"}
	// backportTargets may follow the numbers, and lead to the name of a branch.
	backportTargets = []string{"to", "into", "onto", "on", "for", "from", "release", "upstream", "origin"}
	// backportLimits show, anywhere in a title, that the backport may have left something behind.
	backportLimits = []string{"only", "partial", "partially", "partly", "part", "parts", "without", "except"}
)

// originalNumbers lists the pull requests of which a released commit may be a backport: those at the end of its
// subject, as in "Fix it (#12) (#34)", and those that its title or its branch calls backported, as "backport-12" does.
// A revert or a partial backport does not ship all that its words name, so only its subject's numbers count.
func (c *commit) originalNumbers() []int {
	if _, isRevert := c.revertedTitle(); isRevert || c.mayBePartialBackport() {
		return c.numbers
	}

	// A branch's name may start with its author's.
	_, afterAuthor, _ := strings.Cut(c.merge.branch, "/")
	return slices.Concat(c.numbers, backportedInTitle(c.title), backportedIn(c.merge.branch), backportedIn(afterAuthor))
}

// mayBePartialBackport reports whether the commit is called a backport, and its title has a word that limits it, as in
// "Backport #3 (fix only)". What it names as its original may then have more than was shipped.
func (c *commit) mayBePartialBackport() bool {
	hasAny := func(wording string, wanted []string) bool {
		words := text.Runs(strings.ToLower(wording), unicode.IsLetter)
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	return hasAny(c.title+" "+c.merge.branch, backportVerbs) && hasAny(c.title, backportLimits)
}

// backportedInTitle lists the pull requests that a title calls backported. The phrase has to stand by itself, as it does
// in "chore: backport #12" and "Fix it (backport #12)". In "Warn, since we cannot backport #12" it does not.
func backportedInTitle(title string) []int {
	var numbers []int
	for phrase := range strings.FieldsFuncSeq(title, func(char rune) bool { return strings.ContainsRune(":()[]", char) }) {
		numbers = append(numbers, backportedIn(phrase)...)
	}
	if len(numbers) == 0 {
		return nil
	}

	// Kubernetes' script gives each original with its title: "Automated cherry pick of #12: Fix it #15: Test it".
	for word := range strings.FieldsSeq(title) {
		label, opensTitle := strings.CutSuffix(word, ":")
		if number, isNumber := pullNumber(label); isNumber && opensTitle && strings.HasPrefix(label, "#") {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// backportedIn lists the pull requests in a phrase that says nothing but that they are backported, and where to.
// "Backport PR #12 and #15" gives 12 and 15, and "cherry-pick-12-to-release-1.8" gives 12. Any other phrase gives nil.
func backportedIn(phrase string) []int {
	isSeparator := func(char rune) bool { return strings.ContainsRune(" ,&-_/", char) }
	words := strings.FieldsFunc(strings.ToLower(phrase), isSeparator)

	// The phrase has to open with a verb such as "backport", perhaps after a word such as "automated".
	words = withoutLeading(words, backportManners)
	afterVerb := withoutLeading(words, backportVerbs)
	if len(afterVerb) == len(words) {
		return nil
	}

	// Without words such as "of" and "PR", and without the branch after "to", only numbers may be left.
	words = lists.Reject(afterVerb, func(word string) bool { return slices.Contains(backportFillers, word) })
	leadsToBranch := func(word string) bool { return slices.Contains(backportTargets, word) }
	if target := slices.IndexFunc(words, leadsToBranch); target >= 0 {
		words = words[:target]
	}

	var numbers []int
	for _, word := range words {
		number, isNumber := pullNumber(word)
		// Several numbers without a "#" may be a version, as in "backport-1-8".
		mayBeVersion := len(words) > 1 && !strings.HasPrefix(word, "#")
		if !isNumber || mayBeVersion {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// withoutLeading drops words from the start of a list for as long as they are among toSkip.
func withoutLeading(words, toSkip []string) []string {
	for len(words) > 0 && slices.Contains(toSkip, words[0]) {
		words = words[1:]
	}
	return words
}

// pullNumber reads a word such as "#12" or "12", and reports whether it is a pull request's number.
func pullNumber(word string) (int, bool) {
	number, err := strconv.Atoi(strings.TrimPrefix(word, "#"))
	return number, err == nil && number > 0
}
