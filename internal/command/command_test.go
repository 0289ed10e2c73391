package command_test

import (
	"fmt"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/schemarelease/schemarelease/internal/command"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
)

func newApp(env command.Env) *cli.App {
	echo := &cli.Command{
		Name: "echo", Flags: []cli.Flag{&cli.StringFlag{Name: "format"}, &cli.BoolFlag{Name: "all"}},
		Action: func(c *cli.Context) error {
			_, err := fmt.Fprintf(env.Stdout, "%q %v %q", c.String("format"), c.Bool("all"), c.Args().Slice())
			return err
		},
	}
	return &cli.App{Name: "tool", Commands: append([]*cli.Command{{Name: "group", Subcommands: []*cli.Command{echo}}}, command.Common(env)...)}
}

func TestFlagsStandAnywhere(t *testing.T) {
	call := commandtest.Call{}
	call.Run(t, newApp, "group", "echo", "a", "--format", "--x", "-", "--all", "help", "--", "--all").Expect(t, 0, `"--x" true ["a" "-" "help" "--all"]`)
	call.Run(t, newApp, "group", "echo", "a", "--format").Expect(t, 2, "needs an argument")
	call.Run(t, newApp, "group", "ecko").Expect(t, 2, `"echo"`)
	call.Run(t, newApp).Expect(t, 2, "name a command")
}

func TestVersionAndCompletion(t *testing.T) {
	call := commandtest.Call{}
	call.Run(t, newApp, "version").Expect(t, 0, "tool ")
	call.Run(t, newApp, "--version").Expect(t, 0, "tool ")
	call.Run(t, newApp, "completion", "bash").Expect(t, 0, "complete -o default -F _tool tool")
	call.Run(t, newApp, "completion", "csh").Expect(t, 2, "bash, fish, powershell or zsh")
	call.Run(t, newApp, "__complete").Expect(t, 0, "group\nversion\ncompletion\n")
	call.Run(t, newApp, "__complete", "group", "echo", "--all").Expect(t, 0, "--format\n--all\n")
}
