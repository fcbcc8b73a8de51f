package main

import (
	"runtime/debug"
	"strings"

	"github.com/numprove/numprove/prover/program"
)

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

var versionTemplate = "numprove {{.Version}} (" + program.Interpreter.Title + ")\n"
