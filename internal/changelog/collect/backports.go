package collect

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// This file has the four signs that a commit of the range and a released commit are the same change.
// Each function that starts with "markBy" gives the first the shipment of the second.

var (
	// pickedHash matches the line that "git cherry-pick -x" adds, and captures the original's hash.
	pickedHash = regexp.MustCompile(`\(cherry picked from commit ([0-9a-f]{40,64})\)`)
	// backportOfPulls matches the words by which a title or a branch names the pull requests that it copies:
	// "Backport PR #12 and #15", or "cherry-pick-12" in "cherry-pick-12-to-release-1.8".
	backportOfPulls = regexp.MustCompile(
		`(?i)(?:backport|cherry[-_ ]?pick)(?:[-_/ ,]+(?:of|prs?|and)\b|[-_/ ,]*#\d+|[-_/][\d.]+\b)+`)
)

// shipmentsBy indexes the shipments of released commits by the keys that each has.
func shipmentsBy[Key comparable](released []*commit, keysOf func(*commit) []Key) map[Key]shipment {
	shipments := map[Key]shipment{}
	for _, commit := range released {
		for _, key := range keysOf(commit) {
			shipments[key] = max(shipments[key], commit.shipped)
		}
	}
	return shipments
}

// markByHash marks the commits that a release descends from, and those that were cherry-picked to or from a release.
func markByHash(commits, released []*commit) {
	shipments := shipmentsBy(released, func(c *commit) []string { return append(c.pickedFrom(), c.Hash) })
	for _, commit := range commits {
		commit.shipped = max(commit.shipped, shipments[commit.Hash])

		// A squash may hold new work beside what it picked, so only a plain copy counts.
		origins := commit.pickedFrom()
		if len(origins) == 1 && len(commit.squashedSubjects()) == 0 {
			commit.shipped = max(commit.shipped, shipments[origins[0]])
		}
	}
}

// pickedFrom lists the hashes of the commits that this one says it was cherry-picked from.
func (c *commit) pickedFrom() []string {
	return lists.Map(pickedHash.FindAllStringSubmatch(c.Body, -1), func(match []string) string { return match[1] })
}

// squashedSubjects lists the items of the commit's message, where a squash has the subjects of its commits.
func (c *commit) squashedSubjects() []string {
	var subjects []string
	for line := range strings.Lines(c.Body) {
		if subject, isItem := strings.CutPrefix(line, "* "); isItem {
			subjects = append(subjects, strings.TrimSpace(subject))
		}
	}
	return subjects
}

// markByNumber marks the pull requests that a released commit names as its original. It returns all those numbers.
func markByNumber(commits, released []*commit) map[int]shipment {
	byNumber := shipmentsBy(released, (*commit).originalNumbers)
	// A message may quote another repository's numbers, so an item of it has to repeat the whole subject.
	bySubject := shipmentsBy(released, (*commit).squashedSubjects)
	for _, commit := range commits {
		if commit.number() > 0 {
			subject := commit.title + " (" + commit.label() + ")"
			commit.shipped = max(commit.shipped, byNumber[commit.number()], bySubject[subject])
		}
	}
	return byNumber
}

// originalNumbers lists the pull requests that a commit may be a copy of:
// those at the end of its subject, and those that its title or its branch calls backported.
func (c *commit) originalNumbers() []int {
	numbers := slices.Clone(c.numbers)
	if revertTitle.MatchString(c.title) {
		return numbers
	}

	wording := c.title + "\n" + c.merge.branch
	spans := backportOfPulls.FindAllStringIndex(wording, -1)
	if len(spans) == 0 || partialTitle.MatchString(wording[:spans[0][0]]) {
		return numbers
	}
	for _, span := range spans {
		numbers = append(numbers, numbersIn(wording[span[0]:span[1]])...)
	}
	// Kubernetes' script gives each original with its title: "Automated cherry pick of #12: Fix it #15: Test it".
	for word := range strings.FieldsSeq(c.title) {
		if strings.HasPrefix(word, "#") && strings.HasSuffix(word, ":") {
			numbers = append(numbers, numbersIn(word)...)
		}
	}
	return numbers
}

// numbersIn lists the whole numbers in a text. A version, as in "backport-1.8", is none.
func numbersIn(wording string) []int {
	isInNumber := func(char rune) bool { return unicode.IsDigit(char) || char == '.' }

	var numbers []int
	for _, digits := range text.Runs(wording, isInNumber) {
		if number, err := strconv.Atoi(digits); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// markByPatch marks the commits that add and remove the same lines as a released one. Release notes do not count,
// since each branch has its own.
func (c *collector) markByPatch(ctx context.Context, commits, released []*commit) error {
	open := lists.Filter(commits, func(commit *commit) bool { return commit.whole().shipped == notShipped })
	if err := c.readFiles(ctx, slices.Concat(open, released)); err != nil {
		return err
	}

	isNotes := c.filesOfNotes(slices.Concat(open, released))

	// A patch costs far more than a list of files, so it is read only where both sides touch the same files.
	filesOf := func(commit *commit) string {
		return strings.Join(lists.Reject(commit.files, func(file string) bool { return isNotes[file] }), "\x00")
	}
	openByFiles, releasedByFiles := lists.ByKey(open, filesOf), lists.ByKey(released, filesOf)
	open = lists.Filter(open, func(commit *commit) bool { return releasedByFiles[filesOf(commit)] != nil })
	released = lists.Filter(released, func(commit *commit) bool { return openByFiles[filesOf(commit)] != nil })
	ids, err := c.repo.PatchIDs(ctx, hashesOf(slices.Concat(open, released)), slices.Collect(maps.Keys(isNotes)))
	if err != nil {
		return err
	}

	shipments := shipmentsBy(released, func(commit *commit) []git.PatchID {
		if id, hasPatch := ids[commit.Hash]; hasPatch {
			return []git.PatchID{id}
		}
		return nil
	})
	// A patch that comes a second time was undone in between, so only its first change is the one that shipped.
	firstWith := map[git.PatchID]*commit{}
	for _, commit := range slices.Backward(open) {
		id := ids[commit.Hash]
		firstWith[id] = cmp.Or(firstWith[id], commit.whole())
		if firstWith[id] == commit.whole() {
			commit.shipped = max(commit.shipped, shipments[id])
		}
	}
	return nil
}

// filesOfNotes returns the set of the files in which some commits keep their release notes: the changelog's, and the
// fragments. A backport gives its fragment a new name.
func (c *collector) filesOfNotes(commits []*commit) map[string]bool {
	isNotes := map[string]bool{}
	for _, commit := range commits {
		for _, file := range commit.files {
			if c.Changelog.Holds(file) || c.Reader.IsFragment(file) {
				isNotes[file] = true
			}
		}
	}
	return isNotes
}

// markByTitle marks the changes that have the title of a released commit, as a backport does that had to be adapted.
// A title that the range or the history before fork has more than once, such as "Regenerate the SDK", shows nothing.
func (c *collector) markByTitle(ctx context.Context, commits, released []*commit, fork string) error {
	const earlierCommits = 1000

	titleOf := func(commit *commit) string { return comparableTitle(cmp.Or(commit.title, commit.fallbackTitle())) }
	shipments := shipmentsBy(released, func(commit *commit) []string { return []string{titleOf(commit)} })
	changesByTitle := lists.ByKey(lists.Filter(commits, (*commit).isChange), titleOf)

	earlier, err := c.repo.Subjects(ctx, fork, earlierCommits)
	if err != nil {
		return err
	}
	// Where fork is the end of the range, the range's own commits are among these.
	isInRange := lists.ByKey(commits, func(commit *commit) string { return commit.Subject })
	for _, subject := range earlier {
		if fork != c.To || isInRange[subject] == nil {
			delete(changesByTitle, comparableTitle(subject))
		}
	}

	for title, changes := range changesByTitle {
		if len(changes) == 1 && changes[0].shipped == notShipped && namesOneChange(title) {
			changes[0].shipped = min(shipments[title], seemsShipped)
		}
	}
	return nil
}

// comparableTitle returns a title or a subject without what a backport may change: its marks, numbers and capitals.
func comparableTitle(subject string) string {
	title, _ := cutPullNumbers(subject)
	title, _ = cutPullNumbers(note.WithoutBackport(title))
	words := strings.Fields(strings.ToLower(title))
	// Where a backport is marked "[release-1.8]", its original may be marked "[main]".
	isTrunkMark := func(word string) bool {
		name := strings.Trim(word, "[]()")
		return name != word && versioning.IsTrunkName(name)
	}
	return strings.Join(lists.Reject(words, isTrunkMark), " ")
}

// namesOneChange guesses whether a title says enough to tell its change from others.
// "Fix panic" is too short for that, and "Update all dependencies" names no version.
func namesOneChange(title string) bool {
	const fewestWords = 3

	isVagueUpdate := note.IsUpdate(title) && !strings.ContainsFunc(title, unicode.IsDigit)
	return len(strings.Fields(title)) >= fewestWords && !isVagueUpdate
}
