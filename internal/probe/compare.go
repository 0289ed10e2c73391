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

// Comparer returns the function that compares two schemas, and names the successors of what has gone from them.
// If isProbed is set, it probes their providers too.
func (o Options) Comparer(isProbed bool) compare.Comparer {
	return func(ctx context.Context, oldName, newName string, before, after *schema.Schema) (finding.Result, error) {
		result, err := compare.Loaded(oldName, newName, before, after)
		if err != nil {
			return result, err
		}

		switch haveBinaries := before.Dump.Binary != "" && after.Dump.Binary != ""; {
		case haveBinaries:
			err = o.askProviders(ctx, before, after, &result, isProbed)
		case isProbed:
			err = fmt.Errorf("a probe needs two built providers, so %s and %s both have to be %sBINARY", oldName, newName, source.ProviderScheme)
		default:
			o.linkSuccessors(before, after, &result)
		}

		remarkOnUntriedMoves(after, result.Findings)
		mergeNewValidation(result.Findings)
		finding.Sort(result.Findings)
		return result, err
	}
}

// askProviders adds to the comparison of two schemas what their built providers tell.
func (o Options) askProviders(ctx context.Context, before, after *schema.Schema, result *finding.Result, isProbed bool) error {
	p := o.newProber(before, after)
	defer p.close()

	err := p.askForDeprecations(ctx, result.Findings)
	if err == nil {
		o.linkSuccessors(before, after, result)
		err = p.tryMoves(ctx, result.Findings)
	}
	if err == nil && isProbed {
		var probed finding.Result
		probed, err = p.run(ctx)
		addProbe(result, probed)
	}
	if err != nil {
		return fmt.Errorf("probing the provider %s: %w", p.name(), err)
	}
	return nil
}

// linkSuccessors names what takes the place of each subject or field that goes, with the config's help.
func (o Options) linkSuccessors(before, after *schema.Schema, result *finding.Result) {
	stated := lists.Map(o.Config.Renames, func(rename config.Rename) diff.StatedSuccessor { return diff.StatedSuccessor(rename) })
	diff.LinkSuccessors(before, after, result, o.Config.Name(), stated)
}
