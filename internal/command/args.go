package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags ahead of its positional arguments, since urfave/cli stops reading flags at
// the first positional one. So "diff a b --all" becomes "diff --all -- a b". Flags before a subcommand stay with
// its parent.
func flagsFirst(commands []*cli.Command, args []string) []string {
	var cmd *cli.Command
	var front, positional []string
	for rest := args; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]

		if named := commandNamed(commands, arg); named != nil && len(positional) == 0 {
			cmd = named
			commands = named.Subcommands
			front = append(front, arg)
			continue
		}
		if cmd == nil || cmd.SkipFlagParsing {
			return args
		}

		switch {
		case arg == "--":
			positional = append(positional, rest...)
			rest = nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			positional = append(positional, arg)
		case hasJoinedValue(cmd, arg): // "-m5" becomes "-m", "5".
			front = append(front, arg[:2], arg[2:])
		case !takesValue(cmd, strings.TrimLeft(arg, "-")):
			front = append(front, arg)
		case len(rest) == 0:
			// The flag lacks its value. It is left last, so that the parser reports that.
			return append(front, arg)
		default:
			front = append(front, arg, rest[0])
			rest = rest[1:]
		}
	}

	if len(positional) == 0 {
		return front
	}
	return slices.Concat(front, []string{"--"}, positional)
}

// commandNamed finds the command that has the given name or alias, or gives nil.
func commandNamed(commands []*cli.Command, name string) *cli.Command {
	for _, cmd := range commands {
		if cmd.HasName(name) {
			return cmd
		}
	}
	return nil
}

// flagNamed finds the flag of a command that has the given name or alias, without dashes, or gives nil.
func flagNamed(cmd *cli.Command, name string) cli.Flag {
	for _, flag := range cmd.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

// takesValue reports whether a command has a flag of that name which is followed by a value, as --format is.
func takesValue(cmd *cli.Command, name string) bool {
	flag, ok := flagNamed(cmd, name).(cli.DocGenerationFlag)
	return ok && flag.TakesValue()
}

// hasJoinedValue reports whether arg is a one-letter flag that is written together with its value, as in -m5.
// urfave/cli does not read that form.
func hasJoinedValue(cmd *cli.Command, arg string) bool {
	letter := arg[1:2]
	wholeName, _, _ := strings.Cut(arg[1:], "=")
	return takesValue(cmd, letter) && flagNamed(cmd, wholeName) == nil
}

// ProjectFlag is --project, for every command that works on releases.
func ProjectFlag() cli.Flag {
	return &cli.StringFlag{
		Name:        "project",
		Usage:       "work on the config's project `NAME`",
		DefaultText: "the one that the version's prefix or the folder tells",
	}
}

// ProbeFlag is --probe, for every command that compares releases.
func ProbeFlag() cli.Flag {
	return &cli.BoolFlag{
		Name: "probe",
		Usage: "run two built Terraform providers, " +
			"to find broken upgrades, replacements, defaults and refused values",
		DisableDefaultText: true,
	}
}

// FlagValue returns a flag's value as text, or "" if the user did not give the flag. It also looks at the parent
// commands, so that "changelog --from v1 check" works like "changelog check --from v1".
func FlagValue(c *cli.Context, name string) string {
	for _, level := range c.Lineage() {
		if level.Command != nil && level.IsSet(name) {
			return level.String(name)
		}
	}
	return ""
}
