package probe

import (
	"context"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Comparer returns the function that compares two schemas, and names the successors of what has gone from them. If both
// come from built providers, it asks those for deprecation messages and whether state can be moved. With
// runsWholeProbe, it also tries values, plans and upgrades, and fails without built providers.
func (o Options) Comparer(runsWholeProbe bool) compare.Comparer {
	return func(ctx context.Context, oldName, newName string, before, after *schema.Schema) (finding.Result, error) {
		result, err := compare.Loaded(oldName, newName, before, after)
		if err != nil {
			return result, err
		}

		haveBinaries := before.Dump.Binary != "" && after.Dump.Binary != ""
		switch {
		case haveBinaries:
			// This links the successors too, once it has the deprecation messages that may name them.
			err = o.askProviders(ctx, before, after, &result, runsWholeProbe)
		case runsWholeProbe:
			err = fmt.Errorf("a probe needs two built providers, so %s and %s both have to be %sBINARY",
				oldName, newName, source.ProviderScheme)
		default:
			o.linkSuccessors(before, after, &result)
		}

		// The findings so far are returned even with an error, so the last steps run in either case: add what the Go
		// source tells of moving state, give all newly validated attributes one cause, and sort.
		remarkOnStateMovesFromSource(after, result.Findings)
		mergeCausesOfNewValidators(result.Findings)
		finding.Sort(result.Findings)
		return result, err
	}
}

// askProviders adds to the comparison of two schemas what their built providers tell. It always asks for deprecation
// messages and whether state can be moved. runsWholeProbe adds the slow part, which tries values, plans and upgrades.
func (o Options) askProviders(
	ctx context.Context, before, after *schema.Schema, result *finding.Result, runsWholeProbe bool,
) error {
	p := o.newProber(before, after)
	defer p.close()

	if err := p.addAnswersTo(ctx, result, runsWholeProbe); err != nil {
		return fmt.Errorf("probing the provider %s: %w", p.providerName(), err)
	}
	return nil
}

// addAnswersTo asks both built providers about the result of comparing their schemas, and adds what they say to it.
// Deprecation messages come first, since they often name a successor, and only a resource with a successor can have its
// state moved. The rest of the probe runs only if runsWholeProbe is set.
func (p *prober) addAnswersTo(ctx context.Context, result *finding.Result, runsWholeProbe bool) error {
	if err := p.askForDeprecations(ctx, result.Findings); err != nil {
		return err
	}
	p.linkSuccessors(p.old.schema, p.new.schema, result)
	if err := p.tryMoves(ctx, result.Findings); err != nil {
		return err
	}
	if !runsWholeProbe {
		return nil
	}

	probed, err := p.run(ctx)
	mergeProbeResult(result, probed)
	return err
}

// linkSuccessors names what takes the place of each subject or field that goes, with the config's help.
func (o Options) linkSuccessors(before, after *schema.Schema, result *finding.Result) {
	stated := lists.Map(o.Config.Renames, func(rename config.Rename) diff.StatedSuccessor {
		return diff.StatedSuccessor(rename)
	})
	diff.LinkSuccessors(before, after, result, o.Config.Name(), stated)
}
