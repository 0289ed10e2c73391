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

// memberName returns the last part of a token: Bucket for aws:s3/bucket:Bucket. For a Terraform subject it is the whole name.
func memberName(key schema.Key) string {
	lastColon := strings.LastIndexByte(key.Name, ':')
	return key.Name[lastColon+1:]
}

// rootModule is what tokens and findings call the module at the root of an SDK.
const rootModule = "index"

// moduleOf returns the SDK module that holds a subject: s3 for aws:s3/bucket:Bucket.
// It returns "" at the root of the SDK, and for a subject whose name is no token.
func moduleOf(side *schema.Schema, key schema.Key) string {
	if key.Kind == schema.KindProvider || strings.Count(key.Name, ":") < 2 {
		return ""
	}
	return side.Package.Module(key.Name)
}

// withoutPackage returns a Pulumi token without its package, for matching subjects after the package is renamed:
// s3/bucket:Bucket for aws:s3/bucket:Bucket. It returns "" for the provider, whose token names only the package.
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

// sdkNameOf returns the module and the name by which programs refer to a Pulumi subject. Different tokens can give the
// same result, as aws:s3/bucket:Bucket and aws:s3/Bucket:Bucket do, and changing between those breaks no code.
func sdkNameOf(side *schema.Schema, key schema.Key) sdkName {
	return sdkName{kind: key.Kind, module: moduleOf(side, key), name: memberName(key)}
}

// findRespellings pairs removed and added Pulumi tokens that give the same name in the SDKs, such as
// aws:s3/bucket:Bucket and aws:s3/Bucket:Bucket, so that they are not reported as a removal and an addition. It records
// each pair in c.renamed, and also in c.respelt if the change is harmless to users. It returns the keys that are left
// unpaired.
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

// isRespellingHarmless takes two Pulumi tokens that give the same name in the SDKs, and reports whether changing from
// one to the other is invisible to users. It always is for a function or a type. A resource's token is also stored in
// state, so the resource must have the old token as an alias.
func (c *comparison) isRespellingHarmless(before, after schema.Key) bool {
	subject := c.new.Find(after)
	if subject == nil {
		return false // A malformed entry is reported when it is walked.
	}
	return before.Kind != schema.KindResource || slices.Contains(subject.Resource.Aliases, before.Name)
}

// isRespelt reports whether an old Pulumi subject has a new token that differs only in a way that is invisible to
// users, such as aws:s3/Bucket:Bucket for aws:s3/bucket:Bucket.
func (c *comparison) isRespelt(key schema.Key) bool {
	newKey, isRenamed := c.renamed[key]
	return isRenamed && c.respelt[key.Name] == newKey.Name
}

// moduleMove is a module that has taken another name, along with the modules inside it.
type moduleMove struct{ from, to string }

// noMove stands for a rename that is no move of a module.
var noMove moduleMove

// moveBetween returns the module rename that explains a Pulumi subject's new token, so that all the subjects of a moved
// module can be matched and share a cause. Inner modules that both tokens have are left off: mq/v1:Queue to
// storage/v1:Queue is a move from mq to storage. It returns noMove if the module is the same, or if the subject's own
// name changed.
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

// knownModuleMoves returns the Pulumi module renames, such as mq to storage, that the subjects matched so far reveal.
// They help to match the other subjects of the same modules.
func (c *comparison) knownModuleMoves() map[moduleMove]bool {
	moves := map[moduleMove]bool{}
	for before, after := range c.renamed {
		if move := c.moveBetween(before, after); move != noMove {
			moves[move] = true
		}
	}
	return moves
}
