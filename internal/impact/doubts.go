package impact

import (
	"github.com/schemarelease/schemarelease/internal/base/text"
)

// These are the reasons for which a hit is uncertain. A report prints one after the hit: "(uncertain: it is a secret)".
// They are only for people to read. Code may ask whether a hit has a doubt, but never which.
const (
	// noDoubt marks a hit that is certain.
	noDoubt text.Rich = ""

	doubtValueUnchecked      text.Rich = "the value is not checked"
	doubtTakenWhole          text.Rich = "it takes the whole value, whose type has changed"
	doubtThroughFunction     text.Rich = "it takes that name from the result of a function that is not evaluated"
	doubtNullNow             text.Rich = "it is now null where it is not set, and no longer empty"
	doubtEmptyNow            text.Rich = "it is now empty where it is not set, and no longer null"
	doubtInBranch            text.Rich = "it is in a branch or a fallback that may not be used"
	doubtConfiguredElsewhere text.Rich = "the provider may be configured elsewhere"

	doubtStateNotGiven      text.Rich = "its state was not given"
	doubtUpgraderNotAsked   text.Rich = "only the provider knows whether it reads this state, and --probe asks it"
	doubtMoveNotTried       text.Rich = "only the provider knows whether it takes the moved block"
	doubtLegacyState        text.Rich = "it is stored in a form from before Terraform 0.12, which was not tried"
	doubtEmptyInState       text.Rich = "state does not tell an empty value from none"
	doubtMaybeNotConfigured text.Rich = "state does not show whether the configuration sets it"

	doubtSecret            text.Rich = "it is a secret"
	doubtSpecialValue      text.Rich = "it is a secret, an asset or a reference"
	doubtStoredAsText      text.Rich = "a provider's settings are stored as text"
	doubtOldDefaultInStack text.Rich = "the stack has the old default, which the provider may have filled in"
)
