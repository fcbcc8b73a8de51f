// Command numprove proves properties of Numscript, on the command line and in editors.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/prover/program"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// interrupted is the exit code that shells give a program ended by Ctrl-C.
const interrupted = 130

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends us at once, and the first soon, even inside the official module, which cannot be cancelled.
	context.AfterFunc(ctx, func() {
		stop()
		time.AfterFunc(time.Second/2, func() { os.Exit(interrupted) })
	})

	exitCode := 0
	root := &cobra.Command{
		Use:              "numprove",
		Short:            "Audit a ledger's Numscript, and prove its properties for every input",
		Version:          ownVersion(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: raiseHeapFloor,
	}
	root.AddCommand(auditCommand(&exitCode), proveCommand(&exitCode), diffCommand(&exitCode), mutateCommand(&exitCode), inferCommand(&exitCode), speculateCommand(), irCommand(&exitCode), fmtCommand(&exitCode), lspCommand(&exitCode))
	root.SetVersionTemplate(versionTemplate)
	addCompletions(root)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
	})
	err := root.ExecuteContext(ctx)
	switch {
	case ctx.Err() != nil:
		return interrupted
	case err != nil:
		fmt.Fprint(os.Stderr, styleFor(os.Stderr).Error(err))
		return int(engine.Refused)
	}
	return exitCode
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func takesEscapes(file *os.File) bool {
	return isTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

func styleFor(file *os.File) report.Style {
	return report.Style{Color: os.Getenv("NO_COLOR") == "" && takesEscapes(file)}
}

// version is stamped by a packaged build, with -ldflags "-X main.version=1.2.3".
var version string

func ownVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version[1:]
	}
	return "devel"
}

var versionTemplate = "numprove {{.Version}} (" + program.Official + ")\n"

// heapFloor counts as live memory, but is never touched and so takes none. A
// proof keeps so little alive that the collector would otherwise run many times in each.
var heapFloor []byte

// raiseHeapFloor lets a command that soon ends trade more memory for speed than the server.
func raiseHeapFloor(command *cobra.Command, _ []string) {
	megabytes := 56
	if command.Name() == "lsp" {
		megabytes = 8
	}
	heapFloor = make([]byte, megabytes<<20)
	runtime.KeepAlive(heapFloor)
}
