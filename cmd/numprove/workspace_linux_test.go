package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/numprove/numprove/lsp/lsptest"
)

const workspaceProps = `prop paid: success => received($to) >= 0
prop debited: success => delta($from) < 0
prop untouched: fails => sent($from) == 0
`

func workspaceScript(amount, sends int) string {
	return "vars { account $from  account $to }\n" + fmt.Sprintf("send [USD/2 %d] (source = $from destination = $to)\n", amount) +
		strings.Repeat("send [USD/2 1] (source = @world destination = @fees)\n", sends-1)
}

// megabytes reads a figure of a process's memory.
func megabytes(pid, field string) float64 {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	match := regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
	return kilobytes / 1024
}

func reportMemory(b *testing.B, server *os.Process, when string) {
	pid, solvers := strconv.Itoa(server.Pid), 0.0
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			solvers += megabytes(child, "VmRSS")
		}
	}
	b.ReportMetric(megabytes(pid, "VmRSS"), "server-MB-"+when)
	b.ReportMetric(megabytes(pid, "VmHWM"), "server-MB-peak")
	b.ReportMetric(solvers, "solvers-MB-"+when)
}

// BenchmarkWorkspaceOpen opens different scripts all at once, and waits for all their verdicts.
func BenchmarkWorkspaceOpen(b *testing.B) {
	for _, scripts := range []int{250, 1000} {
		b.Run(strconv.Itoa(scripts), func(b *testing.B) {
			files := map[string]string{}
			for i := range scripts {
				files[fmt.Sprint(i, ".num")], files[fmt.Sprint(i, ".num.props")] = workspaceScript(i+1, 2), workspaceProps
			}
			folder := writeFiles(b, files)
			for b.Loop() {
				c, server := launch(b, folder, "{}")
				for i := range scripts {
					c.Open(fmt.Sprint(i, ".num"))
				}
				c.AwaitDone(len(files))
				reportMemory(b, server, "end")
				c.Stop()
			}
		})
	}
}

// BenchmarkWorkspaceEdits saves a new text each time. Give the number with -benchtime=10000x.
func BenchmarkWorkspaceEdits(b *testing.B) {
	for _, sends := range []int{2, 200} {
		b.Run(fmt.Sprint(sends, "-sends"), func(b *testing.B) {
			c, server := launch(b, writeFiles(b, map[string]string{"a.num": "", "a.num.props": workspaceProps}), "{}")
			c.Open("a.num")
			for i := range b.N {
				saveAndSettle(c, workspaceScript(i+1, sends))
				if i == b.N/2 {
					reportMemory(b, server, "halfway")
				}
			}
			reportMemory(b, server, "end")
		})
	}
}

func saveAndSettle(c *lsptest.Client, text string) {
	c.Settle("a.num", func() {
		c.SetText("a.num", text)
		c.Save("a.num")
	})
}
