package gosource_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/probe/gosource"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// workingTree returns a repository's files as they are on disk.
func workingTree(t *testing.T, repo *gittest.Repo) *tree.Tree {
	t.Helper()
	working, err := tree.Working(t.Context(), git.Repo{Dir: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return working
}

// In the archive, a comment "// here: KIND SUBJECT PATH" marks the line that has to be found for a place.
func TestEachPlaceIsFoundOnItsLine(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/layouts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := compare.Load(source.Set{Files: []source.File{{Name: "dump.yaml", Data: archive.Comment}}})
	if err != nil {
		t.Fatal(err)
	}

	repo := gittest.New(t)
	want := map[finding.Place]finding.Position{}
	var places []finding.Place
	for _, file := range archive.Files {
		repo.Write(file.Name, string(file.Data))
		for i, line := range strings.Split(string(file.Data), "\n") {
			for _, mark := range strings.Split(line, "// here: ")[1:] {
				words := append(strings.Fields(mark), "")
				at := finding.Place{Subject: schema.Key{Kind: schema.SubjectKind(words[0]), Name: words[1], Provider: "acme"}, Path: finding.ParsePath(words[2])}
				want[at] = finding.Position{File: file.Name, Line: i + 1}
				places = append(places, at)
			}
		}
	}
	unnamed := finding.Place{Subject: schema.Key{Kind: schema.KindResource, Name: "acme_nowhere", Provider: "acme"}}

	got, err := gosource.Locate(t.Context(), workingTree(t, repo), loaded, append(places, unnamed))
	if err != nil || len(places) == 0 {
		t.Fatal(err)
	}
	for _, at := range append(places, unnamed) {
		if got[at] != want[at] {
			t.Errorf("%s %s: got %v, want %v", at.Subject.Kind, at.Address(finding.Bare), got[at], want[at])
		}
	}
}
