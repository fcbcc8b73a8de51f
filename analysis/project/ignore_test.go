package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWalkHonoursGitignore(t *testing.T) {
	const script = "send [COIN 1] (source = @a destination = @b)"
	files := map[string]string{
		".gitignore": "*.num\n", "config/git/ignore": "*.num\n", "repo/.git/info/exclude": "*.num\n",
		"repo/.gitignore":     "\ufeffdist/\r\n*.gen.*\r\n!*.props\r\n/app/top.num\r\nout\r\n",
		"repo/app/.gitignore": "!kept.gen.num\n!out\nlocal.num\n",
		"repo/numprove.yaml":  "exclude: [\"app/old.*\"]\n",
		"repo/sub/.git":       "gitdir: elsewhere\n",
		"repo/app/a.ts":       "x = `" + script + "`", "repo/app/old.ts": "x = `" + script + "`", "repo/app/plain.ts": "x = 1",
		"repo/app/b.gen.ts": "x = `" + script + "`", "repo/app/b.gen.ts.props": "prop p: true",
		"repo/dist/.gitignore": "map.num\n", "loose/.gitignore": "b.num\n",
	}
	for name := range strings.FieldsSeq(`repo/local repo/out/a repo/dist/a repo/dist/map repo/sub/a.gen loose/a loose/b
		repo/app/top repo/app/local repo/app/kept.gen repo/app/out/top repo/app/out/local`) {
		files[name+".num"] = script
	}
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", Absolute("config"))
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const inApp = "repo/app/a.ts repo/app/kept.gen.num repo/app/out/top.num"
	for path, want := range map[string]string{
		"repo":              inApp + " repo/local.num repo/sub/a.gen.num",
		"repo/app":          inApp,
		"repo/app/out":      "repo/app/out/top.num",
		"repo/dist":         "repo/dist/a.num",
		"repo/app/b.gen.ts": "repo/app/b.gen.ts",
		"loose":             "loose/a.num",
	} {
		found := Open(Disk{}, path).Discover(Selection{})
		targets, errs := found.Targets, found.Errors
		var got []string
		for _, target := range targets {
			got = append(got, filepath.ToSlash(target.script))
		}
		if strings.Join(got, " ") != want || errs != nil {
			t.Errorf("%s has %v, %v; want %s", path, got, errs, want)
		}
	}
}
