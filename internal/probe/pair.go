package probe

import (
	"cmp"
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/client/tfplugin"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Pair asks two releases about a user's own state and configuration. No answer is kept on disk.
type Pair struct{ prober *prober }

// Open readies two built providers for questions about a user's own state and configuration. The caller has to close
// the Pair. A provider that has been configured may call its service. So if this machine cannot cut a process off from
// the network, the providers are left unconfigured.
func (o Options) Open(ctx context.Context, before, after *schema.Schema) (Pair, error) {
	p := Pair{o.newProber(before, after)}
	canIsolate := process.Isolation() == nil
	if !canIsolate {
		return p, nil
	}

	if err := p.prober.configure(ctx); err != nil {
		p.Close()
		return Pair{}, err
	}
	return p, nil
}

// Close ends the providers' processes.
func (p Pair) Close() { p.prober.close() }

// Upgraded is what became of a state. It holds none of the provider's words, which may quote the state.
type Upgraded struct {
	// Fails says that the new release did not upgrade the state, and Crashes that its process ended over it.
	Fails, Crashes bool
	// Doubt, unless empty, says why the failure may not be the new release's fault.
	Doubt string
}

// Upgrade has the new release upgrade a resource from a user's state. state is the JSON of its stored attributes, and
// version their schema version. The result says whether the upgrade failed or crashed, and gives any reason to doubt
// that the new release is to blame, such as that the old one refuses the state too.
func (p Pair) Upgrade(ctx context.Context, key schema.Key, version uint64, state []byte) (Upgraded, error) {
	// The state is the user's, so the config file's values for optional fields (seeds) are not wanted.
	t, err := p.prober.newTrial(ctx, key, requiredSeedsOnly)
	if err != nil {
		return Upgraded{}, err
	}

	// Asking the other process bypasses the cache of answers, which must not hold a user's state.
	answer := t.new.inOtherProcess().upgradeJSON(state, version)
	upgraded := Upgraded{Fails: !answer.ok(), Crashes: answer.Crashed}
	if upgraded.Fails {
		upgraded.Doubt = t.doubtAboutRealState(answer, state, version)
	}
	return upgraded, t.err
}

// doubtAboutRealState says why the failed upgrade of a user's state may not be the new release's fault, or returns "".
func (t *trial) doubtAboutRealState(failure stateAnswer, state []byte, version uint64) string {
	if mayNeedNetwork(failure) {
		return "the upgrader hangs, or needs the network"
	}
	if t.new.release.mayNeedConfiguration(failure.Said()) {
		return "the upgrader may need a configured provider"
	}

	control := t.old.inOtherProcess().upgradeJSON(state, version)
	if !control.ok() {
		return "the old release refuses this state too"
	}
	return ""
}

// NewlyRefused lists the errors that only the new release has for a configuration, which valueOf builds for each release's
// type. An error at an attribute that the old release refuses too is not new, even if its words are.
// isAnswered is false if a release hung, so that nothing is known of the configuration.
func (p Pair) NewlyRefused(
	ctx context.Context, key schema.Key, valueOf func(*schema.Type) cty.Value,
) (refusals []tfplugin.Error, isAnswered bool, err error) {
	// The configuration is the user's, so the config file's values for optional fields (seeds) are not wanted.
	t, err := p.prober.newTrial(ctx, key, requiredSeedsOnly)
	if err != nil {
		return nil, false, err
	}
	// Asking in other processes bypasses the cache, so that nothing about the user's values is kept on disk.
	oldAnswer := t.old.inOtherProcess().validateValue(valueOf(t.old.root.Type))
	newAnswer := t.new.inOtherProcess().validateValue(valueOf(t.new.root.Type))

	oldRefusesToo := func(newError tfplugin.Error) bool {
		return slices.ContainsFunc(oldAnswer.Errors, func(oldError tfplugin.Error) bool {
			isAtSameAttribute := oldError.Path != "" && oldError.Path == newError.Path
			return oldError == newError || isAtSameAttribute
		})
	}
	isAnswered = !oldAnswer.Hung && !newAnswer.Hung
	return lists.Reject(newAnswer.Errors, oldRefusesToo), isAnswered, cmp.Or(t.err, ctx.Err())
}
