package starter

import (
	"context"
	"errors"
	"os/exec"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// withTriedCommand returns the entry that a first config is to have for a proposed schema. A Helm chart's command is a
// guess, so it is tried. If it fails, it is tried without each of its flags in turn, since a chart may refuse two
// switches together. If none of those works either, the entry is commented out, and its remark has helm's answer.
func withTriedCommand(ctx context.Context, working *tree.Tree, proposal discover.Proposal) config.Proposal {
	tried := proposal.Proposal
	chart := proposal.Chart
	if chart == nil {
		return tried
	}
	if _, err := exec.LookPath("helm"); err != nil {
		tried.Remark = "This command was not tried, since helm is not installed."
		return tried
	}

	failure := requireCRDs(ctx, working, tried.Schema)
	if failure == nil {
		return tried
	}
	for i, flag := range chart.Flags {
		shorter := tried
		shorter.Command = chart.CommandWith(slices.Concat(chart.Flags[:i], chart.Flags[i+1:]))
		if requireCRDs(ctx, working, shorter.Schema) == nil {
			shorter.Remark = "helm fails with " + flag + ", so any CRD that needs that is not compared."
			return shorter
		}
	}

	tried.Disabled = true
	tried.Remark = "This chart is not compared until its command is mended: " + text.SingleSpaced(failure.Error())
	return tried
}

// requireCRDs runs an entry's command as "schemadiff check" would, and fails unless that gives CRDs.
func requireCRDs(ctx context.Context, working *tree.Tree, entry config.Schema) error {
	loaded, err := plan.Load(ctx, working, entry)
	if err != nil {
		return err
	}
	if loaded == nil || loaded.Format != schema.CRD {
		return errors.New("it prints no CRD")
	}
	return nil
}
