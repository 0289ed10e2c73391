//go:build linux

// Command bench runs schemadiff and its baselines as whole processes, in turn, and prints a Markdown table.
// It loads no schema itself, since Linux counts a parent's peak memory in its child's.
package main

import (
	"errors"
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
	folder = flag.String("inputs", "", "the `folder` that bench/inputs wrote")
	rounds = flag.Int("rounds", 5, "how often to run each program")
)

var jobs = []struct {
	name, before, after string
	baseline            []string
}{
	{"Pulumi, a dozen inputs removed", "linode-5", "linode-5-edited", []string{"decode-pulumi"}},
	{"Pulumi, a major release", "linode-4", "linode-5", []string{"decode-pulumi"}},
	{"Terraform aws 5.100.0 → 6.0.0", "aws-5", "aws-6", []string{"decode-terraform"}},
	{"Kubernetes 1.24 → 1.25", "kubernetes-24", "kubernetes-25", []string{"oasdiff", "breaking"}},
	{"Kubernetes core v1, OpenAPI v3", "core-33", "core-34", []string{"oasdiff", "breaking"}},
}

// cost is the wall time and the peak resident memory of a run.
type cost struct {
	time      time.Duration
	megabytes float64
}

func (c cost) String() string { return fmt.Sprintf("%.2f s, %.0f MB", c.time.Seconds(), c.megabytes) }

func run(command []string) cost {
	process := exec.Command(command[0], command[1:]...)
	start := time.Now()
	err := process.Run()
	elapsed := time.Since(start)
	// Status 1 is schemadiff's verdict.
	if exit := (*exec.ExitError)(nil); err != nil && (command[0] != "schemadiff" || !errors.As(err, &exit) || exit.ExitCode() != 1) {
		log.Fatalf("%s: %v", command, err)
	}
	return cost{elapsed, float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

// medians runs the commands in turn, round after round, so that a busy moment costs each alike.
func medians(commands ...[]string) []cost {
	times, sizes := make([][]time.Duration, len(commands)), make([][]float64, len(commands))
	for range *rounds {
		for i, command := range commands {
			spent := run(command)
			times[i], sizes[i] = append(times[i], spent.time), append(sizes[i], spent.megabytes)
		}
	}
	costs := make([]cost, len(commands))
	for i := range costs {
		slices.Sort(times[i])
		slices.Sort(sizes[i])
		costs[i] = cost{times[i][*rounds/2], sizes[i][*rounds/2]}
	}
	return costs
}

func main() {
	flag.Parse()
	fmt.Println("| Work | schemadiff | Baseline | Speed | Memory | Ten times the size |\n| --- | --- | --- | --- | --- | --- |")
	for _, job := range jobs {
		on := func(factor int, command ...string) []string {
			file := func(name string) string { return filepath.Join(*folder, fmt.Sprintf("%s-x%d.json", name, factor)) }
			return slices.Concat(command, []string{file(job.before), file(job.after)})
		}
		costs := medians(on(1, "schemadiff", "diff"), on(1, job.baseline...), on(10, "schemadiff", "diff"))
		own, baseline, large := costs[0], costs[1], costs[2]
		fmt.Printf("| %s | %s | %s | %.1f× | %.0f%% | %.1f× time, %.1f× memory |\n", job.name, own, baseline,
			baseline.time.Seconds()/own.time.Seconds(), 100*own.megabytes/baseline.megabytes,
			large.time.Seconds()/own.time.Seconds(), large.megabytes/own.megabytes)
	}
}
