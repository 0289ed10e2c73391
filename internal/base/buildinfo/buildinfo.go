// Package buildinfo says which release of the programs is running.
package buildinfo

import "runtime/debug"

// stamped is set by the linker in release builds.
var stamped string

// String is the release, such as "v1.2.3", or "devel".
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
