// Package buildinfo says which release of the programs is running.
package buildinfo

import "runtime/debug"

// stamped is set by the linker in release builds.
var stamped string

// String returns the version of the running program, such as "v1.2.3". That is the one that a
// release build stamped in, or else the one that "go install" recorded, or else "devel".
func String() string {
	if stamped != "" {
		return stamped
	}

	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "devel"
	}
	return info.Main.Version
}
