// Package project finds and reads scripts and their properties. Nothing else looks at extensions.
package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/specs"
	"github.com/numprove/numprove/script/host"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

const scriptExtension, propsExtension = ".num", ".props"

// Kind is what a file holds, going by its name.
type Kind int

// The kinds.
const (
	OtherFile Kind = iota
	ScriptFile
	IRFile
	// SchemaFile is YAML or JSON, which may also be a request body.
	SchemaFile
	// CodeFile is application code or Markdown.
	CodeFile
	PropsFile
	// TestsFile holds what `numscript test` runs.
	TestsFile
	ConfigFile
)

// KindOf looks at nothing but the path.
func KindOf(path string) Kind {
	switch extension := filepath.Ext(path); {
	case extension == propsExtension:
		return PropsFile
	case strings.EqualFold(extension, scriptExtension) || strings.EqualFold(extension, ".numscript") || isStandardInput(path):
		return ScriptFile
	case ir.IsPath(path):
		return IRFile
	case strings.HasSuffix(path, specs.Extension):
		return TestsFile
	case filepath.Base(path) == ConfigName:
		return ConfigFile
	case filepath.Base(path) == BaselineName:
		return OtherFile
	case schema.IsPath(path):
		return SchemaFile
	case host.IsPath(path):
		return CodeFile
	case strings.HasPrefix(path, unsaved):
		return ScriptFile
	}
	return OtherFile
}

// unsaved starts the name that an editor gives to a new document, which it hands over only if that is Numscript.
const unsaved = "untitled:"

// AsScript gives the path under which HostOf takes a file of no known kind for one script.
func AsScript(path string) string {
	if IsHost(path) {
		return path
	}
	return strings.TrimSuffix(path, filepath.Ext(path)) + scriptExtension
}

// IsScript reports whether a path is named like a file that is one script or IR.
func IsScript(path string) bool { return KindOf(path) == ScriptFile || KindOf(path) == IRFile }

// IsHost reports whether a path is named like a file that holds scripts.
func IsHost(path string) bool {
	return IsScript(path) || KindOf(path) == SchemaFile || KindOf(path) == CodeFile
}

// HostExtensions lists those of the files that can have properties beside them, without dots.
func HostExtensions() []string {
	extensions := []string{"num", "numscript", "ir", "yaml", "yml", "json"}
	for _, extension := range host.Extensions() {
		extensions = append(extensions, extension[1:])
	}
	return extensions
}

// IsProps reports whether a path is named like a properties file.
func IsProps(path string) bool { return KindOf(path) == PropsFile }

// MainOf gives the script that a properties file is about, or a script itself.
func MainOf(path string) string {
	if !IsProps(path) {
		return path
	}
	stem := strings.TrimSuffix(path, propsExtension)
	if IsHost(stem) {
		return stem
	}
	return stem + scriptExtension
}

// PropsOf gives the paths where a script's properties may be, the usual one first.
func PropsOf(script string) []string {
	paths := []string{script + propsExtension, strings.TrimSuffix(script, scriptExtension) + propsExtension}
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return MainOf(path) != script })
}

// IsMSBuild recognises the XML files that share our extension.
func IsMSBuild(file *source.File) bool {
	return IsProps(file.Path) && strings.HasPrefix(strings.TrimLeft(file.Text, source.ByteOrderMark+" \t\r\n"), "<")
}
