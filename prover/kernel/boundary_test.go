package kernel_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/numprove/numprove/prover/kernel"
)

const module = "github.com/numprove/numprove/"

type goFile struct {
	*ast.File
	folder string
	lines  int
}

func (f goFile) isKernel() bool { return strings.HasPrefix(f.folder+"/", "prover/kernel/") }

// sources parses all but the tests.
func sources(t *testing.T) (files []goFile) {
	root := os.DirFS("../..")
	if err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git") {
			return fs.SkipDir
		} else if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(root, path)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		files = append(files, goFile{parsed, filepath.ToSlash(filepath.Dir(path)), strings.Count(string(text), "\n")})
		return err
	}); err != nil || !slices.ContainsFunc(files, goFile.isKernel) {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	return files
}

func TestTheKernelImportsNoSearchWordingOrFiles(t *testing.T) {
	ours := regexp.MustCompile(`^` + module + `(prover/kernel(/.*)?|props|script(/ir|/schema)?|source)$`)
	standard := regexp.MustCompile(`^(cmp|context|crypto/sha256|encoding/(binary|json)|errors|fmt|iter|maps|math(/.*)?|regexp(/syntax)?|slices|sort|strconv|strings|sync(/atomic)?|time|unicode(/utf8)?)$`)
	libraries := []string{"github.com/zeebo/xxh3", "github.com/hashicorp/golang-lru/v2"}
	for _, file := range sources(t) {
		for _, each := range file.Imports {
			path, _ := strconv.Unquote(each.Path.Value)
			// The solver is a process, so its package may use the system.
			isSystem := file.folder == "prover/kernel/solver" && (!strings.Contains(path, ".") || strings.HasPrefix(path, "golang.org/x/sys/"))
			if file.isKernel() && !ours.MatchString(path) && !standard.MatchString(path) && !slices.Contains(libraries, path) && !isSystem {
				t.Errorf("%s imports %s", file.folder, path)
			}
			if (file.folder == "prover/replay" || file.folder == "prover/evaluate") && strings.Contains(path, "/kernel") &&
				!strings.HasSuffix(path, "/num") && !strings.HasSuffix(path, "/lang") {
				t.Errorf("%s checks the kernel, but imports %s", file.folder, path)
			}
		}
	}
}

func TestOnlyTheKernelCanMakeAProof(t *testing.T) {
	proof := reflect.TypeFor[kernel.Proof]()
	for field := range proof.Fields() {
		if field.IsExported() {
			t.Errorf("anyone can set Proof.%s", field.Name)
		}
	}
	if reflect.PointerTo(proof).NumMethod() != proof.NumMethod() {
		t.Error("a method can change a Proof")
	}
	if (kernel.Proof{}).Holds() {
		t.Error("the zero Proof holds")
	}
	var makers []string
	for _, file := range sources(t) {
		for _, each := range file.Imports {
			if each.Path.Value == `"unsafe"` && !file.isKernel() {
				t.Errorf("%s imports unsafe, and so could forge a Proof", file.folder)
			}
		}
		for _, decl := range file.Decls {
			if file.folder == "prover/kernel" {
				makers = append(makers, makersIn(decl)...)
			}
		}
	}
	slices.Sort(makers)
	// Each of these checks what it is given. Another belongs here only once it does too.
	if want := []string{"Exact", "Induct", "Instance", "Lean", "Shortcut", "Try"}; !slices.Equal(makers, want) {
		t.Errorf("proofs come from %v, want %v", makers, want)
	}
}

// makersIn lists the exported variables, and the exported functions that give a proof.
func makersIn(decl ast.Decl) (names []string) {
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Name.IsExported() && node.Type.Results != nil && slices.ContainsFunc(node.Type.Results.List, func(result *ast.Field) bool {
				return regexp.MustCompile(`Proof|Lemma|Evidence`).MatchString(types.ExprString(result.Type))
			}) {
				names = append(names, node.Name.Name)
			}
			return false
		case *ast.GenDecl:
			return node.Tok == token.VAR
		case *ast.ValueSpec:
			if node.Names[0].IsExported() {
				names = append(names, node.Names[0].Name)
			}
		}
		return true
	})
	return names
}

func TestTheManualListsTheTrustedPackages(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	sizes := map[string]int{}
	for _, file := range sources(t) {
		if file.isKernel() {
			sizes[strings.TrimPrefix(file.folder, "prover/")] += file.lines
		}
	}
	for name, size := range sizes {
		row := regexp.MustCompile(fmt.Sprintf("(?m)^\\| `%s` \\| ([0-9,]+) \\|", name)).FindSubmatch(page)
		if row == nil {
			t.Errorf("%s, of %d lines, is not listed", name, size)
		} else if stated, _ := strconv.Atoi(strings.ReplaceAll(string(row[1]), ",", "")); stated*10 < size*9 || stated*9 > size*10 {
			t.Errorf("%s has %d lines, not about %d", name, size, stated)
		}
	}
}
