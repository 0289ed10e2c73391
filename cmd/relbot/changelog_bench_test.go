//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/testkit/gittest"
)

// writeLongHistory feeds git fast-import 20,000 commits. Every fourth adds a fragment, and the last 400 follow v1.0.0.
func writeLongHistory(w io.Writer) error {
	const commits, unreleased = 20_000, 400
	out := bufio.NewWriter(w)
	for i := 1; i <= commits; i++ {
		message, file := fmt.Sprintf("chore: step %d (#%d)", i, i), ""
		if i%4 == 0 {
			content := note.Fragment("bug", fmt.Sprintf("Fix fault %d", i))
			file = fmt.Sprintf("M 644 inline .changelog/%d.txt\ndata %d\n%s\n", i, len(content), content)
		}
		fmt.Fprintf(out, "commit refs/heads/main\nmark :%d\ncommitter Test <test@example.com> %d +0000\ndata %d\n%s\n%s", i, 1_600_000_000+i, len(message), message, file)
	}
	fmt.Fprintf(out, "reset refs/tags/v1.0.0\nfrom :%d\n", commits-unreleased)
	return out.Flush()
}

// BenchmarkChangelog runs the built program. Its CPU time includes git's, and peak-MB is that
// of the largest process. That is an upper bound, as Linux starts a child's peak at its parent's.
func BenchmarkChangelog(b *testing.B) {
	program, repo := filepath.Join(b.TempDir(), "relbot"), gittest.New(b)
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	stream, feed := io.Pipe()
	go func() { feed.CloseWithError(writeLongHistory(feed)) }()
	load := exec.Command("git", "-C", repo.Dir, "fast-import", "--quiet")
	load.Stdin = stream
	if out, err := load.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	repo.Git("reset", "--quiet", "--hard")

	var peakKB int64
	var cpu time.Duration
	for b.Loop() {
		run := exec.Command(program, "changelog", "--offline")
		run.Dir = repo.Dir
		out, err := run.Output()
		if notes := strings.Count(string(out), "* Fix fault"); err != nil || notes != 100 {
			b.Fatalf("%d notes: %v", notes, err)
		}
		peakKB = max(peakKB, run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		cpu += run.ProcessState.UserTime() + run.ProcessState.SystemTime()
	}
	b.ReportMetric(float64(cpu.Milliseconds())/float64(b.N), "cpu-ms/op")
	b.ReportMetric(float64(peakKB)/1024, "peak-MB")
}
