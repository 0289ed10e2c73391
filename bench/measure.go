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

	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// timeAndCPU is the cost as a table's cell, such as "0.40 s (0.49 s of CPU)".
func (c cost) timeAndCPU() string {
	return c.timeWith(fmt.Sprintf(" (%s s of CPU)", seconds(c.cpu)))
}

// timeAndMemory is the cost as a table's cell, such as "0.18 s, 160 MB".
func (c cost) timeAndMemory() string { return c.timeWith(fmt.Sprintf(", %.0f MB", c.megabytes)) }

// timeWith is the wall time followed by detail, as a table's cell. It is empty for what was not run,
// and only a lower bound, such as "over 60 s", for a run that was stopped.
func (c cost) timeWith(detail string) string {
	switch {
	case c.wall == 0:
		return ""
	case c.cutOff:
		return fmt.Sprintf("over %.0f s", c.wall.Seconds())
	}
	return fmt.Sprintf("%s s%s", seconds(c.wall), detail)
}

// seconds writes a time with two decimals, or with three if it is so short that two would say little.
func seconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.3f", d.Seconds())
	}
	return fmt.Sprintf("%.2f", d.Seconds())
}

// ratioTo says how many times as long as another run this one took, such as "8.6×". It is empty for what was not run.
func (c cost) ratioTo(other cost) string {
	if c.wall == 0 {
		return ""
	}
	ratio := c.wall.Seconds() / other.wall.Seconds()
	if c.cutOff {
		return fmt.Sprintf("over %.0f×", ratio)
	}
	return fmt.Sprintf("%.1f×", ratio)
}

// run runs the command once, for no longer than the limit, and gives what that cost.
// If the command fails, the whole benchmark ends, since its time would mean nothing.
func (c command) run() cost {
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	var stderr bytes.Buffer
	process := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	process.Dir = c.dir
	process.Stderr = &stderr

	start := time.Now()
	err := process.Run()
	spent := cost{wall: time.Since(start), cutOff: ctx.Err() != nil}
	cancel()

	state := process.ProcessState
	if err != nil && !spent.cutOff && !c.isVerdict(state.ExitCode()) {
		log.Fatalf("%s in %s: %v\n%s", c.args, c.dir, err, &stderr)
	}
	spent.cpu = state.UserTime() + state.SystemTime()
	spent.megabytes = float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	return spent
}

// isVerdict reports whether an exit status only says that a check did not pass, and not that the program failed.
// That is status 1 from schemadiff or relbot, but not from a baseline.
func (c command) isVerdict(exitStatus int) bool {
	program := filepath.Base(c.args[0])
	return exitStatus == 1 && (program == "schemadiff" || program == "relbot")
}

// medianCosts runs the commands in turn, round after round, so that a busy moment costs each alike. It gives each
// one's run of median wall time. A command that has used up the time limit gets no more rounds.
func medianCosts(commands ...command) []cost {
	runs := make([][]cost, len(commands))
	timeUsed := make([]time.Duration, len(commands))
	for range *rounds {
		for i, command := range commands {
			if command.args == nil || timeUsed[i] >= *limit {
				continue
			}
			spent := command.run()
			runs[i] = append(runs[i], spent)
			timeUsed[i] += spent.wall
		}
	}
	return lists.Map(runs, medianRun)
}

// medianRun picks the run of median wall time, or the zero cost if there are none. It sorts runs.
func medianRun(runs []cost) cost {
	if len(runs) == 0 {
		return cost{}
	}
	slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return runs[len(runs)/2]
}
