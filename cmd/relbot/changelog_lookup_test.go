package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/testkit/githubtest"
)

func mergedPullJSON(number int, title, body, author, label string) string {
	quoted, _ := json.Marshal(body)
	login, isBot := strings.CutSuffix(author, "[bot]")
	return fmt.Sprintf(`{"number": %d, "title": %q, "body": %s, "mergedAt": "2026-01-01T00:%02d:00Z", "baseRepository": {"nameWithOwner": %q},
		"author": {"__typename": %q, "login": %q}, "labels": {"nodes": [{"name": %q}]}}`,
		number, title, quoted, number%60, githubtest.Repository, map[bool]string{true: "Bot", false: "User"}[isBot], login, label)
}

// answerLookups serves the pull requests by their aliases in the query. Only "newcomer" has merged nothing before.
func answerLookups(known map[string]string) func(string, map[string]string) string {
	alias := regexp.MustCompile(`(?m)^(\w+): (pullRequest|object|search)\(`)
	return func(query string, variables map[string]string) string {
		var fields []string
		for _, match := range alias.FindAllStringSubmatch(query, -1) {
			answer, ok := known[match[1]]
			switch {
			case match[2] == "search" && strings.Contains(variables[match[1]], " author:newcomer merged:<2026-01-01T00:01:00Z"):
				answer = `{"issueCount": 0}`
			case match[2] == "search":
				answer = `{"issueCount": 3}`
			case !ok:
				answer = "null"
			}
			fields = append(fields, fmt.Sprintf("%q: %s", match[1], answer))
		}
		if strings.Contains(query, "repository(") {
			return `{"data": {"repository": {` + strings.Join(fields, ",") + `}}, "errors": [{"type": "NOT_FOUND"}]}`
		}
		return `{"data": {` + strings.Join(fields, ",") + `}}`
	}
}

func TestChangelogLooksUpPullRequestsInBatches(t *testing.T) {
	r := newNotesRepo(t)
	r.Write(".github/release.yml", `
changelog:
  exclude: {labels: [internal], authors: [updater]}
  categories:
    - {title: Features, labels: [enhancement]}
    - {title: Fixes, labels: [bug]}
`)
	r.Commit("Retries (#1)")
	r.Commit("Hidden work (#2)")
	r.Commit("Bump a from 1 to 2 (#3)")
	rebased := `{"associatedPullRequests": {"nodes": [` + mergedPullJSON(4, "Stop the leak", "", "regular", "bug") + `]}}`
	known := map[string]string{
		"p1":                       mergedPullJSON(1, "Retries", note.Fragment("enhancement", "Retry three times"), "newcomer", "enhancement"),
		"p2":                       mergedPullJSON(2, "Hidden work", "", "regular", "internal"),
		"p3":                       mergedPullJSON(3, "Bump a", "", "updater[bot]", "dependencies"),
		"c" + r.Commit("step one"): rebased,
	}
	known["c"+r.Commit("step two")] = rebased
	for number := 10; number < 60; number++ {
		r.Git("commit", "--quiet", "--allow-empty", "--message", fmt.Sprintf("Tidy (#%d)", number))
	}
	server := githubtest.New(t)
	server.GraphQL = answerLookups(known)
	r.env = server.Env()
	r.env["GITHUB_SERVER_URL"] = "https://git.example"

	outcome := r.changelog().Expect(t, 0,
		"### Features\n\n* Retry three times by @newcomer in "+notesSite+"/pull/1\n\n### Fixes\n\n* Stop the leak by @regular in "+notesSite+"/pull/4\n\n### Other Changes\n\n* Tidy in",
		"## New Contributors\n\n* @newcomer made their first contribution in "+notesSite+"/pull/1\n\n**Full",
		"Left out (excluded by .github/release.yml): #2 and #3.")
	mustLack(t, outcome.Stdout, "Hidden", "Bump", "step")
	if len(server.Requests) != 3 {
		t.Errorf("54 pull requests took %v", server.Requests)
	}

	r.changelog("--offline").Expect(t, 0, "* Retries in", "labels are read only with GITHUB_TOKEN")
	if len(server.Requests) != 3 {
		t.Errorf("--offline sent %v", server.Requests[3:])
	}
	server.Inject(githubtest.Fault{Status: http.StatusUnauthorized, Message: "Bad credentials"})
	r.changelog().Expect(t, 2, "Bad credentials", "--offline")
}
