//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

var (
	rounds = flag.Int("rounds", 7, "how often to run each program")
	limit  = flag.Duration("limit", time.Minute, "how long one program may take over all its rounds")
)

// command is a program and its arguments, in a folder. One without arguments is not run.
type command struct {
	dir  string
	args []string
}

// cost is what a run took, with its children. It is zero for what was not run.
type cost struct {
	wall, cpu time.Duration
	megabytes float64
	// cutOff says that the run was stopped at the limit.
	cutOff bool
}

func (c cost) times() string { return c.beside(fmt.Sprintf(" (%.2f s of CPU)", c.cpu.Seconds())) }

func (c cost) timeAndMemory() string { return c.beside(fmt.Sprintf(", %.0f MB", c.megabytes)) }

func (c cost) beside(detail string) string {
	switch {
	case c.wall == 0:
		return ""
	case c.cutOff:
		return fmt.Sprintf("over %.0f s", c.wall.Seconds())
	}
	return fmt.Sprintf("%.2f s%s", c.wall.Seconds(), detail)
}

// against says how many times as long as another run this one took.
func (c cost) against(other cost) string {
	switch times := c.wall.Seconds() / other.wall.Seconds(); {
	case c.wall == 0:
		return ""
	case c.cutOff:
		return fmt.Sprintf("over %.0f×", times)
	default:
		return fmt.Sprintf("%.1f×", times)
	}
}

func (c command) run() cost {
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	var stderr bytes.Buffer
	process := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	process.Dir, process.Stderr = c.dir, &stderr
	start := time.Now()
	err := process.Run()
	spent := cost{wall: time.Since(start), cutOff: ctx.Err() != nil}
	cancel()
	// Status 1 is a verdict, but not from a baseline.
	if isOurs := slices.Contains([]string{"schemadiff", "relbot"}, filepath.Base(c.args[0])); err != nil && !spent.cutOff && (!isOurs || process.ProcessState.ExitCode() != 1) {
		log.Fatalf("%s in %s: %v\n%s", c.args, cmp.Or(c.dir, "."), err, &stderr)
	}
	spent.cpu = process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	spent.megabytes = float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	return spent
}

// medians runs the commands in turn, round after round, so that a busy moment costs each alike. It gives each one's run of median time.
func medians(commands ...command) []cost {
	runs, totals := make([][]cost, len(commands)), make([]time.Duration, len(commands))
	for range *rounds {
		for i, command := range commands {
			if command.args != nil && totals[i] < *limit {
				spent := command.run()
				runs[i], totals[i] = append(runs[i], spent), totals[i]+spent.wall
			}
		}
	}
	costs := make([]cost, len(commands))
	for i, own := range runs {
		if slices.SortFunc(own, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) }); len(own) > 0 {
			costs[i] = own[len(own)/2]
		}
	}
	return costs
}
