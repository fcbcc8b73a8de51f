package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const bundles = `
-- licensed.json --
{"inputs": {"src/own.ts": {}, "node_modules/outer/node_modules/@scope/inner/lib/a.js": {}}}
-- unlicensed.json --
{"inputs": {"node_modules/outer/index.js": {}}}
-- node_modules/outer/package.json --
{"name": "outer", "version": "1.0.0"}
-- node_modules/outer/license.js --
-- node_modules/outer/node_modules/@scope/inner/package.json --
{"name": "@scope/inner", "version": "2.0.0"}
-- node_modules/outer/node_modules/@scope/inner/License.md --
the licence
-- node_modules/outer/node_modules/@scope/inner/NOTICE --
the notice
`

func TestBundledPackages(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(bundles)), "."); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(&out, []string{"licensed.json"}); err != nil {
		t.Fatal(err)
	}
	if !strings.HasSuffix(out.String(), "npm package @scope/inner 2.0.0\n\nthe licence\n\nthe notice\n") {
		t.Errorf("got %s", &out)
	}
	if err := run(os.Stdout, []string{"unlicensed.json"}); err == nil || !strings.Contains(err.Error(), "outer 1.0.0: no licence") {
		t.Errorf("a package with no licence gave %v", err)
	}
}
