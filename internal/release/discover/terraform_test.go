package discover

import (
	"testing"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

func TestTheCommandBuildsThePackageThatServesTheProvider(t *testing.T) {
	const program, server = "package main\n\nfunc main() {}\n", "package main\n\nfunc main() { providerserver.Serve(ctx, acme.New, options) }\n"
	for want, files := range map[string]map[string]string{
		".":                             {"main.go": server, "cmd/docs/main.go": program},
		"./cmd":                         {"doc.go": "package acme\n", "cmd/main.go": server},
		"./cmd/plugin":                  {"main.go": program, "cmd/docs/main.go": program, "cmd/plugin/main.go": server},
		"./cmd/terraform-provider-acme": {"cmd/docs/main.go": program, "cmd/terraform-provider-acme/main.go": program},
	} {
		repo := gittest.New(t)
		repo.Write("go.mod", "module example.com/terraform-provider-acme\n")
		for name, content := range files {
			repo.Write(name, content)
		}

		entries, err := terraformProvider(t.Context(), tree.At(git.Repo{Dir: repo.Dir}, repo.Commit("Start"), "HEAD"))
		if err != nil || entries[0].Command != "go build -o bin/terraform-provider-acme "+want {
			t.Errorf("want %s, got %+v, %v", want, entries, err)
		}
	}
}
