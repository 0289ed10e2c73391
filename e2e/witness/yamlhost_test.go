//go:build e2e

package witness

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/e2e/pulumicli"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
)

func yamlHostTrial(t *testing.T, _ []rulecase.Witness) trial {
	plugins := buildPlugin(t, "pulumi-resource-acme")
	return func(t *testing.T, w rulecase.Witness) (underOld, underNew error) {
		project := pulumicli.NewProject(t, plugins)
		project.SetProgram(w.Program)
		up := func(side, schema string) error {
			project.WriteFile(side+".json", asJSON(t, schema))
			// Pulumi keeps a plugin's schema in its home folder, so each side has its own.
			project.Env = []string{"ACME_SCHEMA=" + filepath.Join(project.Dir, side+".json"), "PULUMI_HOME=" + filepath.Join(project.Dir, side)}
			// A program that reads edited.txt is deployed twice under each schema, so that both see an edit.
			for edit := range 1 + min(strings.Count(w.Program, "edited.txt"), 1) {
				project.WriteFile("edited.txt", fmt.Sprint(side, edit))
				if err := run(project.Command(t.Context(), "up", "--yes", "--skip-preview", "--stack", pulumicli.Stack)); err != nil {
					return err
				}
			}
			return nil
		}
		return up("old", w.Case.Before), up("new", w.Case.After)
	}
}
