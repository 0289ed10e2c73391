package github

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// MergedPull is a merged pull request, as far as a changelog needs it.
type MergedPull struct {
	Number      int
	Title, Body string
	// Author is a login. A bot's ends in [bot], and a deleted account has none.
	Author   string
	Labels   []string
	MergedAt time.Time
}

// lookupsPerQuery keeps a query well within GraphQL's limits on nodes and time.
const lookupsPerQuery = 50

// pullFields is the GraphQL fragment that asks for the fields of a pullNode.
const pullFields = `fragment pull on PullRequest { number title body mergedAt baseRepository { nameWithOwner } ` +
	`author { __typename login } labels(first: 100) { nodes { name } } }`

// pullNode is what GraphQL answers to one look-up: a pull request, or a commit with its pull requests.
type pullNode struct {
	Number         int
	Title, Body    string
	MergedAt       time.Time
	BaseRepository struct{ NameWithOwner string }
	Author         struct {
		Type  string `json:"__typename"`
		Login string
	}
	Labels                 struct{ Nodes []struct{ Name string } }
	AssociatedPullRequests struct{ Nodes []pullNode }
}

// toMergedPull converts a pull request from GraphQL's form. GraphQL leaves the
// "[bot]" off a bot's login, so it is put back to match the REST API and git.
func (n pullNode) toMergedPull() MergedPull {
	pull := MergedPull{Number: n.Number, Title: n.Title, Body: n.Body, Author: n.Author.Login, MergedAt: n.MergedAt}
	if n.Author.Type == "Bot" && !strings.HasSuffix(pull.Author, "[bot]") {
		pull.Author += "[bot]"
	}
	for _, label := range n.Labels.Nodes {
		pull.Labels = append(pull.Labels, label.Name)
	}
	return pull
}

// commitHash matches a full SHA-1 or SHA-256 hash, and so nothing that could break out of a query.
var commitHash = lazyregexp.New(`^[0-9a-f]{40,64}$`)

// MergedPulls fetches merged pull requests for a changelog: those with the given numbers, and those that brought in the
// given commits. It batches many look-ups into each GraphQL request. A number or a commit that has no merged pull
// request in this repository is left out of the maps.
func (c *Client) MergedPulls(
	ctx context.Context, numbers []int, commits []string,
) (byNumber map[int]MergedPull, byCommit map[string]MergedPull, err error) {
	lookups, err := pullLookups(numbers, commits)
	if err != nil {
		return nil, nil, err
	}

	byNumber = map[int]MergedPull{}
	byCommit = map[string]MergedPull{}
	for batch := range slices.Chunk(lookups, lookupsPerQuery) {
		nodes, err := c.runPullLookups(ctx, batch)
		if err != nil {
			return nil, nil, err
		}
		for alias, node := range nodes {
			// A node is a pull request, or a commit with its pull requests. A commit's alias is "c" and its hash.
			if !node.MergedAt.IsZero() {
				byNumber[node.Number] = node.toMergedPull()
			} else if pull, ok := c.firstMerged(node.AssociatedPullRequests.Nodes); ok {
				byCommit[strings.TrimPrefix(alias, "c")] = pull
			}
		}
	}
	return byNumber, byCommit, nil
}

// pullLookups writes one GraphQL field for each pull request and each commit that is to be looked up.
// The answer for number 7 comes under the alias "p7", and that for a commit under "c" and its hash.
func pullLookups(numbers []int, commits []string) ([]string, error) {
	const (
		byNumber = "p%d: pullRequest(number: %d) { ...pull }"
		byCommit = "c%s: object(oid: %q) { ... on Commit { associatedPullRequests(first: 5) { nodes { ...pull } } } }"
	)

	var lookups []string
	for _, number := range numbers {
		lookups = append(lookups, fmt.Sprintf(byNumber, number, number))
	}
	for _, commit := range commits {
		if !commitHash.MatchString(commit) {
			return nil, fmt.Errorf("%q is not a commit's hash", commit)
		}
		lookups = append(lookups, fmt.Sprintf(byCommit, commit, commit))
	}
	return lookups, nil
}

// runPullLookups sends the GraphQL fields that pullLookups wrote as one query, and returns the answers by their aliases.
func (c *Client) runPullLookups(ctx context.Context, lookups []string) (map[string]pullNode, error) {
	query := "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) {\n" +
		strings.Join(lookups, "\n") +
		"\n} }\n" +
		pullFields
	variables := map[string]string{"owner": c.Owner, "name": c.Name}

	data, err := Query[struct{ Repository map[string]pullNode }](ctx, c, query, variables)
	if err != nil {
		return nil, err
	}
	if data.Repository == nil {
		return nil, fmt.Errorf("the token cannot see the repository %s", c.Repository())
	}
	return data.Repository, nil
}

// firstMerged picks, among the pull requests that hold a commit, the one that was first merged into this
// repository. That one brought the commit in, while later ones only carried it to other branches.
func (c *Client) firstMerged(pulls []pullNode) (MergedPull, bool) {
	mergedHere := lists.Filter(pulls, func(pull pullNode) bool {
		return !pull.MergedAt.IsZero() && strings.EqualFold(pull.BaseRepository.NameWithOwner, c.Repository())
	})
	if len(mergedHere) == 0 {
		return MergedPull{}, false
	}

	first := slices.MinFunc(mergedHere, func(a, b pullNode) int { return a.MergedAt.Compare(b.MergedAt) })
	return first.toMergedPull(), true
}

// FirstPulls returns those of pulls that are their author's first merged pull request in the repository, in the order
// in which they were merged. A changelog names those authors as new contributors.
func (c *Client) FirstPulls(ctx context.Context, pulls []MergedPull) ([]MergedPull, error) {
	var firstPulls []MergedPull
	for batch := range slices.Chunk(earliestOfEachAuthor(pulls), lookupsPerQuery/2) {
		confirmed, err := c.keepFirstContributions(ctx, batch)
		if err != nil {
			return nil, err
		}
		firstPulls = append(firstPulls, confirmed...)
	}
	return firstPulls, nil
}

// earliestOfEachAuthor returns each author's earliest pull request among pulls, sorted by the time of the merge. Only
// these can be a new contributor's first. Pull requests of deleted accounts, which have no author, are left out.
func earliestOfEachAuthor(pulls []MergedPull) []MergedPull {
	byMergeTime := slices.Clone(pulls)
	slices.SortStableFunc(byMergeTime, func(a, b MergedPull) int { return a.MergedAt.Compare(b.MergedAt) })

	var earliest []MergedPull
	seen := map[string]bool{}
	for _, pull := range byMergeTime {
		if pull.Author != "" && !seen[pull.Author] {
			seen[pull.Author] = true
			earliest = append(earliest, pull)
		}
	}
	return earliest
}

// keepFirstContributions returns those of pulls whose author had no earlier pull request merged into the repository,
// and so is a new contributor. It sends one GraphQL query, which holds a search for each pull request.
func (c *Client) keepFirstContributions(ctx context.Context, pulls []MergedPull) ([]MergedPull, error) {
	var aliases, parameters, searches []string
	variables := map[string]string{}
	for i, pull := range pulls {
		alias := fmt.Sprintf("s%d", i)
		aliases = append(aliases, alias)
		parameters = append(parameters, "$"+alias+": String!")
		searches = append(searches, alias+": search(query: $"+alias+", type: ISSUE, first: 1) { issueCount }")
		variables[alias] = c.searchForEarlierPulls(pull)
	}

	query := "query(" + strings.Join(parameters, ", ") + ") {\n" + strings.Join(searches, "\n") + "\n}"
	results, err := Query[map[string]*struct{ IssueCount int }](ctx, c, query, variables)
	if err != nil {
		return nil, err
	}

	var kept []MergedPull
	for i, pull := range pulls {
		if result := results[aliases[i]]; result != nil && result.IssueCount == 0 {
			kept = append(kept, pull)
		}
	}
	return kept, nil
}

// searchForEarlierPulls writes the GitHub search that finds the pull requests which the same
// author had merged before this one. A search knows the bot "renovate[bot]" as "app/renovate".
func (c *Client) searchForEarlierPulls(pull MergedPull) string {
	author := pull.Author
	if app, isApp := strings.CutSuffix(author, "[bot]"); isApp {
		author = "app/" + app
	}
	mergedAt := pull.MergedAt.UTC().Format(time.RFC3339)
	return fmt.Sprintf("repo:%s is:pr is:merged author:%s merged:<%s", c.Repository(), author, mergedAt)
}
