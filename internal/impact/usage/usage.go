// Package usage says what a user's files do with a schema, whatever their language: which objects they declare,
// which values they set, and which fields they read. The readers of Terraform, Pulumi and Kubernetes files
// all give their results in these types, so that package impact judges them in one way.
package usage

import (
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Usage is all that was found in some files.
type Usage struct {
	Objects []*Object
	Reads   []Read
	// NotFollowed is what the files lead to, and that was not read, such as a module that is not installed.
	NotFollowed []finding.Gap
	// BlindSpots say which changes those parts, and any others that were not understood, could touch.
	BlindSpots []BlindSpot
	// Problems are the places that could not be read.
	Problems []error
}

// Site is a line of a user's file, and the address of the object that it belongs to, such as helm_release.web.
type Site struct {
	File    string
	Line    int
	Address string
}

// SiteOf returns the site at which a part of a JSON or YAML document begins. The part belongs to the object at address.
func SiteOf(part document.Value, address string) Site {
	file, line := part.Position()
	return Site{File: file, Line: line, Address: address}
}

// Object is one use of a subject: a resource, a provider block, the call of a function, or a manifest.
// It is either in code, or in state, which is Terraform's state or a Pulumi stack.
type Object struct {
	Site
	// Key is the subject as the user names it, and Role the part of it that the arguments are for.
	Key  schema.Key
	Role schema.Role
	// Project and Name are the same for an object's code and for its state, so that the two can be paired.
	// A project is a Pulumi project's name, or the folder of a Terraform root module.
	Project, Name string
	// Arguments works out what the object sets. It is a function because no change comes near most objects,
	// whose values are then never needed. It is nil for the call of a Terraform function.
	Arguments func() *Value
	// Alias is that of a Terraform provider's block, or of the one that a resource uses. It is empty for the default one.
	Alias string
	// IsNeverMade reports whether a Terraform block is known to have no instance, as with a count of 0.
	// It is nil for any other object.
	IsNeverMade func() bool
	// Via names the record that a manifest was found in, and Doubt says why that may be out of date.
	Via, Doubt text.Rich
	// Stored is nil for an object in code.
	Stored *Stored
}

// IsInState reports whether the object was read from Terraform's state or a Pulumi stack, and not from code.
func (o *Object) IsInState() bool { return o.Stored != nil }

// IsInCode reports whether the object was read from a configuration, a program or a manifest, and not from state.
func (o *Object) IsInCode() bool { return o.Stored == nil }

// Stored is what only an object in state has. Its fields are empty for a Pulumi stack.
type Stored struct {
	// Version is the version of the resource's schema that Terraform wrote the state under.
	Version uint64
	// Attributes is the JSON that Terraform would hand to the provider's state upgrader.
	Attributes []byte
	// MovedTo is the type that a moved block gives the resource. It is empty if the type stays.
	MovedTo string
}
