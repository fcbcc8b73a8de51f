package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// addLinked adds Go itself and the modules that a binary says it was built from.
func (c components) addLinked(binary string) error {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return err
	}
	list := []string{"list", "-m", "-f", "{{.Path}} {{.Version}}\t{{.Dir}}"}
	for _, module := range info.Deps {
		list = append(list, module.Path)
	}
	modules, err := goLines(list...)
	for _, module := range modules {
		name, folder, _ := strings.Cut(module, "\t")
		c["Go module "+name] = folder
		// Distributions move the licence out of GOROOT, and this module has the same one.
		if strings.HasPrefix(name, "golang.org/x/sys ") {
			c["Go "+info.GoVersion] = folder
		}
	}
	return err
}

func goLines(args ...string) ([]string, error) {
	command := exec.Command("go", args...)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n"), nil
}
