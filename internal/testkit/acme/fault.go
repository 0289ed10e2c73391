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

// triggerFor sets off a fault if its conditions hold for an object, and otherwise tries its Else.
// It returns the errors for the call's response. A nil fault does nothing.
func (f *fault) triggerFor(object leaves) []*proto.Diagnostic {
	if f == nil {
		return nil
	}
	if f.spares(object) {
		return f.Else.triggerFor(object)
	}
	return f.trigger(object.text(f.With))
}

// spares reports whether an object escapes the fault, by the fault's With, Without or Unless condition.
func (f *fault) spares(object leaves) bool {
	if f.With != "" && !object.has(f.With) {
		return true
	}
	if f.Without != "" && object.has(f.Without) {
		return true
	}
	return f.Unless != "" && regexp.MustCompile(f.Unless).MatchString(object.text(f.With))
}

// trigger makes the provider hang, panic or return an error, as the fault says, with value in place of $VALUE.
// A nil fault does nothing.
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
