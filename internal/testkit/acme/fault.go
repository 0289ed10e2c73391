package acme

import (
	"regexp"
	"strings"
	"time"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// fault is a way in which a call to the provider goes wrong: with an error, with a panic, or by hanging.
type fault struct {
	// With limits the fault to objects that have this path, and Without to those that lack this one.
	With, Without string
	// Unless is a regular expression. An object whose value at With matches it is spared.
	Unless string

	// In Error and Panic, $VALUE stands for the value at With.
	Error, Panic string
	Hang         bool

	// Else is the fault for the objects that this one spares.
	Else *fault
}

// triggerFor makes a call to the test provider fail as the test has scripted, if the resource object meets the fault's
// conditions. If it does not, the alternative fault in Else is tried. It returns the errors for the call's response. A
// nil fault does nothing.
func (f *fault) triggerFor(object leaves) []*proto.Diagnostic {
	if f == nil {
		return nil
	}
	if f.spares(object) {
		return f.Else.triggerFor(object)
	}
	return f.trigger(object.text(f.With))
}

// spares reports whether a scripted failure of the test provider does not apply to a resource object. That is so if the
// object lacks the attribute that With names, has the one that Without names, or has a value at With that matches the
// regular expression Unless.
func (f *fault) spares(object leaves) bool {
	if f.With != "" && !object.has(f.With) {
		return true
	}
	if f.Without != "" && object.has(f.Without) {
		return true
	}
	return f.Unless != "" && regexp.MustCompile(f.Unless).MatchString(object.text(f.With))
}

// trigger makes the test provider hang, panic or return an error, as the test has scripted, so that the handling of
// broken providers can be tested. value replaces $VALUE in the message. A nil fault does nothing.
func (f *fault) trigger(value string) []*proto.Diagnostic {
	if f == nil {
		return nil
	}
	if f.Hang {
		time.Sleep(time.Hour)
	} else if f.Panic != "" {
		panic(strings.ReplaceAll(f.Panic, "$VALUE", value))
	}
	summary := strings.ReplaceAll(f.Error, "$VALUE", value)
	return []*proto.Diagnostic{{Severity: proto.DiagnosticSeverityError, Summary: summary}}
}
