// Package diff finds the changes between two schemas, and judges each by the rule table of package finding.
//
// # Drivers and walkers
//
// Each format has a driver, such as comparePulumi. It sets aside the entries whose bytes are the same on both sides,
// pairs the others by name or as renames, and starts a walker for each pair. Walkers run on all cores. Afterwards the
// driver settles what spans several subjects, such as a type that vanished together with its only property.
//
// A walker goes down the two versions of one subject side by side. Suppose that the input "size" of a Pulumi resource
// turns from a string into an integer:
//
//	comparePulumiResource    the parts: inputs, outputs, state inputs
//	  compareTypes           the two objects that hold the inputs
//	    compareObjects       their fields, paired by name; "size" is added to the walker's path
//	      compareField       whether it is required, its default, and so on
//	        compareTypes     string against integer
//	          note           the rule type-changed applies at this path, as an input
//
// That makes a draft finding, and the outputs get another. At the end, drafts of one change at one path are merged into one
// finding, which here has both directions. The rule's row gives the severity for that direction.
//
// In Kubernetes, a draft on a change of validation also has a question, which package decide answers before the drafts
// are merged: see proofs.go.
//
// # Causes
//
// One edit by a maintainer often shows in many places, and its findings then share a cause. By default a cause is a hash
// of the rule, the field's name and the facts, so "size" changing alike in ten resources is one cause. Where that would
// part what belongs together, the walker names the cause itself: see cause.go. Waivers hold these hashes, so what goes
// into them must not change. Package rulecase pins them.
//
// # Names
//
// The old side of a pair is called before or was, and the new side after or is.
package diff
