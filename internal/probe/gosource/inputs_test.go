package gosource_test

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/probe/gosource"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

func TestWhichEditsCanChangeABuild(t *testing.T) {
	for edited, canChange := range map[string]bool{
		"README.md": false, "docs/queue.md": false, "queue/queue_test.go": false, "queue/notes.json": false, "schemas/other.json": false,
		"main.go": true, "queue/new.go": true, "go.sum": true, "queue/schemas/queue.json": true, "queue/help files/deep/a.md": true,
	} {
		repo := gittest.New(t)
		repo.Write("main.go", "package main\n")
		repo.Write("queue/queue.go", "package queue\n\n//go:embed schemas/*.json \"all:help files\"\nvar files embed.FS\n")
		repo.Write("queue/schemas/queue.json", "{}")
		before := tree.At(git.Repo{Dir: repo.Dir}, repo.Commit("Start"), "the start")
		repo.Write(edited, "// edited\n")
		after := workingTree(t, repo)

		inputs, err := gosource.ReadInputs(t.Context(), "go build -o bin/acme .", after)
		if err != nil {
			t.Fatal(err)
		}
		oldKey, oldErr := inputs.Key(t.Context(), before)
		newKey, newErr := inputs.Key(t.Context(), after)
		if oldErr != nil || newErr != nil || (oldKey != newKey) != canChange {
			t.Errorf("%s: %s, %v; %s, %v", edited, oldKey, oldErr, newKey, newErr)
		}
	}
}

func TestTheInputsAreKnownOnlyOfAPlainBuild(t *testing.T) {
	for _, c := range []struct {
		command, goMod string
		areKnown       bool
	}{
		{"go build -o bin/acme ./cmd/acme", "// A comment.\nreplace example.com/api => ./api\n", true},
		{`CGO_ENABLED=0 go build -ldflags "-X main.version=dev" -o acme .`, "", true},
		{"make build", "", false},
		{"go generate && go build .", "", false},
		{"go build .\n./patch", "", false},
		{`go build -ldflags "-X main.version=$(cat VERSION)" .`, "", false},
		{"go build -overlay=overlay.json .", "", false},
		{"go build .", "replace example.com/api => /src/api\n", false},
	} {
		repo := gittest.New(t)
		repo.Write("go.mod", "module acme\n"+c.goMod)
		inputs, err := gosource.ReadInputs(t.Context(), c.command, workingTree(t, repo))
		if err != nil || (inputs != nil) != c.areKnown {
			t.Errorf("%q with %q: %v, %v", c.command, c.goMod, inputs, err)
		}
	}
}
