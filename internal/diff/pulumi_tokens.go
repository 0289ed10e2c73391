package diff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// A token is the name of a Pulumi resource, function or type. It has three parts: package, module and name.
// In aws:s3/bucket:Bucket, the package's module format reduces the second part to the SDK module s3.

// memberName is the last part of a token: Bucket for aws:s3/bucket:Bucket. For a Terraform subject it is the whole name.
func memberName(key schema.Key) string {
	lastColon := strings.LastIndexByte(key.Name, ':')
	return key.Name[lastColon+1:]
}

// rootModule is what tokens and findings call the module at the root of an SDK.
const rootModule = "index"

// moduleOf is the SDK module that holds a subject: s3 for aws:s3/bucket:Bucket.
// It is "" at the root of the SDK, and for a subject whose name is no token.
func moduleOf(side *schema.Schema, key schema.Key) string {
	if key.Kind == schema.KindProvider || strings.Count(key.Name, ":") < 2 {
		return ""
	}
	return side.Package.Module(key.Name)
}

// withoutPackage is a token without its package: s3/bucket:Bucket. It is "" for the provider, whose token names only the package.
func withoutPackage(key schema.Key) string {
	if key.Kind == schema.KindProvider {
		return ""
	}
	_, rest, _ := strings.Cut(key.Name, ":")
	return rest
}

// isPackageRenamed reports whether the two sides are Pulumi packages of different names.
func (c *comparison) isPackageRenamed() bool { return c.old.Package.Name != c.new.Package.Name }

// differOnlyInPackage reports whether two keys differ only because the Pulumi package has changed its name.
func (c *comparison) differOnlyInPackage(before, after schema.Key) bool {
	return c.isPackageRenamed() && withoutPackage(before) == withoutPackage(after)
}

// sdkName is all that the SDKs keep of a token.
type sdkName struct {
	kind         schema.SubjectKind
	module, name string
}

// sdkNameOf is what programs call a subject of one side. Several spellings of a token give the same.
func sdkNameOf(side *schema.Schema, key schema.Key) sdkName {
	return sdkName{kind: key.Kind, module: moduleOf(side, key), name: memberName(key)}
}

// findRespellings pairs the removed and added tokens that differ only in what the SDKs drop, such as aws:s3/bucket:Bucket
// and aws:s3/Bucket:Bucket. It records them in c.renamed, and in c.respelt too if users notice nothing. It returns the rest.
func (c *comparison) findRespellings(removed, added []schema.Key) (stillRemoved, stillAdded []schema.Key) {
	if c.isPackageRenamed() || len(removed) == 0 {
		return removed, added
	}

	addedBySDKName := map[sdkName]schema.Key{}
	for _, key := range added {
		addedBySDKName[sdkNameOf(c.new, key)] = key
	}

	isNewName := map[schema.Key]bool{}
	for _, key := range removed {
		successor, found := addedBySDKName[sdkNameOf(c.old, key)]
		if !found || isNewName[successor] {
			continue
		}

		c.renamed[key] = successor
		isNewName[successor] = true
		if c.isRespellingHarmless(key, successor) {
			c.respelt[key.Name] = successor.Name
		}
	}
	return lists.Reject(removed, c.isRenamed), lists.Reject(added, func(key schema.Key) bool { return isNewName[key] })
}

// isRespellingHarmless reports whether users notice nothing of a new token that gives the same names in the SDKs.
// State holds a resource's token, so a resource needs its old one as an alias.
func (c *comparison) isRespellingHarmless(before, after schema.Key) bool {
	subject := c.new.Find(after)
	if subject == nil {
		return false // A malformed entry is reported when it is walked.
	}
	return before.Kind != schema.KindResource || slices.Contains(subject.Resource.Aliases, before.Name)
}

// isRespelt reports whether a subject of the old side has a new token that users notice nothing of.
func (c *comparison) isRespelt(key schema.Key) bool {
	newKey, isRenamed := c.renamed[key]
	return isRenamed && c.respelt[key.Name] == newKey.Name
}

// moduleMove is a module that has taken another name, along with the modules inside it.
type moduleMove struct{ from, to string }

// noMove stands for a rename that is no move of a module.
var noMove moduleMove

// moveBetween is the move of a module that turns one token into another. It leaves off the inner modules that both have,
// so from mq/v1:Queue to storage/v1:Queue is the move from mq to storage. It is noMove if the subject's own name differs.
func (c *comparison) moveBetween(before, after schema.Key) moduleMove {
	if !c.isFormat(schema.Pulumi) || memberName(before) != memberName(after) {
		return noMove
	}

	from, to := moduleOf(c.old, before), moduleOf(c.new, after)
	for strings.Contains(from, "/") && strings.Contains(to, "/") && path.Base(from) == path.Base(to) {
		from = path.Dir(from)
		to = path.Dir(to)
	}
	if from == to {
		return noMove
	}
	return moduleMove{from: cmp.Or(from, rootModule), to: cmp.Or(to, rootModule)}
}

// knownModuleMoves is the set of the moves of modules that the renames found so far show.
func (c *comparison) knownModuleMoves() map[moduleMove]bool {
	moves := map[moduleMove]bool{}
	for before, after := range c.renamed {
		if move := c.moveBetween(before, after); move != noMove {
			moves[move] = true
		}
	}
	return moves
}
