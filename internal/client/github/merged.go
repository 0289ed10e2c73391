package github

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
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

const pullFields = `fragment pull on PullRequest { number title body mergedAt baseRepository { nameWithOwner } ` +
	`author { __typename login } labels(first: 100) { nodes { name } } }`

// pullNode is a pull request, or a commit with its pull requests.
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

func (n pullNode) merged() MergedPull {
	pull := MergedPull{Number: n.Number, Title: n.Title, Body: n.Body, Author: n.Author.Login, MergedAt: n.MergedAt}
	if n.Author.Type == "Bot" && !strings.HasSuffix(pull.Author, "[bot]") {
		pull.Author += "[bot]"
	}
	for _, label := range n.Labels.Nodes {
		pull.Labels = append(pull.Labels, label.Name)
	}
	return pull
}

var objectID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// MergedPulls looks up pull requests by number, and those that brought in commits, many to a
// request. A number or a commit with no merged pull request in this repository is left out.
func (c *Client) MergedPulls(ctx context.Context, numbers []int, commits []string) (byNumber map[int]MergedPull, byCommit map[string]MergedPull, err error) {
	var lookups []string
	for _, number := range numbers {
		lookups = append(lookups, fmt.Sprintf("p%d: pullRequest(number: %d) { ...pull }", number, number))
	}
	for _, commit := range commits {
		if !objectID.MatchString(commit) {
			return nil, nil, fmt.Errorf("%q is not a commit's hash", commit)
		}
		lookups = append(lookups, fmt.Sprintf("c%s: object(oid: %q) { ... on Commit { associatedPullRequests(first: 5) { nodes { ...pull } } } }", commit, commit))
	}
	byNumber, byCommit = map[int]MergedPull{}, map[string]MergedPull{}
	for batch := range slices.Chunk(lookups, lookupsPerQuery) {
		query := "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) {\n" + strings.Join(batch, "\n") + "\n} }\n" + pullFields
		data, err := Query[struct{ Repository map[string]pullNode }](ctx, c, query, map[string]string{"owner": c.Owner, "name": c.Name})
		if err != nil {
			return nil, nil, err
		}
		if data.Repository == nil {
			return nil, nil, fmt.Errorf("the token cannot see the repository %s", c.Repository())
		}
		for alias, node := range data.Repository {
			if !node.MergedAt.IsZero() {
				byNumber[node.Number] = node.merged()
			} else if pull, ok := c.firstMerged(node.AssociatedPullRequests.Nodes); ok {
				byCommit[strings.TrimPrefix(alias, "c")] = pull
			}
		}
	}
	return byNumber, byCommit, nil
}

// firstMerged picks the pull request that brought a commit in. Later ones only carried it to other branches.
func (c *Client) firstMerged(nodes []pullNode) (MergedPull, bool) {
	nodes = slices.DeleteFunc(nodes, func(n pullNode) bool {
		return n.MergedAt.IsZero() || !strings.EqualFold(n.BaseRepository.NameWithOwner, c.Repository())
	})
	if len(nodes) == 0 {
		return MergedPull{}, false
	}
	return slices.MinFunc(nodes, func(a, b pullNode) int { return a.MergedAt.Compare(b.MergedAt) }).merged(), true
}

// FirstPulls picks the pull requests that are their authors' first in the repository, in the order of their merging.
func (c *Client) FirstPulls(ctx context.Context, pulls []MergedPull) ([]MergedPull, error) {
	var earliest, first []MergedPull
	seen := map[string]bool{"": true}
	for _, pull := range slices.SortedStableFunc(slices.Values(pulls), func(a, b MergedPull) int { return a.MergedAt.Compare(b.MergedAt) }) {
		if !seen[pull.Author] {
			earliest, seen[pull.Author] = append(earliest, pull), true
		}
	}
	for batch := range slices.Chunk(earliest, lookupsPerQuery/2) {
		var parameters, searches []string
		variables := map[string]string{}
		for i, pull := range batch {
			name, author := fmt.Sprintf("s%d", i), pull.Author
			if app, isApp := strings.CutSuffix(author, "[bot]"); isApp {
				author = "app/" + app
			}
			variables[name] = fmt.Sprintf("repo:%s is:pr is:merged author:%s merged:<%s", c.Repository(), author, pull.MergedAt.UTC().Format(time.RFC3339))
			parameters = append(parameters, "$"+name+": String!")
			searches = append(searches, fmt.Sprintf("%s: search(query: $%s, type: ISSUE, first: 1) { issueCount }", name, name))
		}
		query := "query(" + strings.Join(parameters, ", ") + ") {\n" + strings.Join(searches, "\n") + "\n}"
		counts, err := Query[map[string]*struct{ IssueCount int }](ctx, c, query, variables)
		if err != nil {
			return nil, err
		}
		for i, pull := range batch {
			if count := counts[fmt.Sprintf("s%d", i)]; count != nil && count.IssueCount == 0 {
				first = append(first, pull)
			}
		}
	}
	return first, nil
}
