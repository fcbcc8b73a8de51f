package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// hostLines have the words of Numscript, and no script.
var hostLines = map[string]string{
	"ts":   "export const send%d = (source: Account) => post(`/transactions/${source.id}`, { destination: \"bank\" });\n",
	"go":   "func send%d(source, destination *Account) error { return client.Save(source, \"vars\") }\n",
	"py":   "def send_%d(source):\n    return queue.send(source, destination=None)\n",
	"md":   "%d. To send money, pick a source and a destination.\n",
	"json": "{ \"id\": %d, \"source\": \"bank\", \"description\": \"a transfer\" }\n",
}

// walk holds the search for scripts among files that have none against grep.
func (b *bench) walk(random *rand.Rand, count int) {
	const perFolder = 25
	ignored := "dist/\ncoverage/\n.env*\n**/tmp/*.json\n!keep.log\n"
	for i := range 50 {
		ignored += fmt.Sprintf("*.out%d\n", i)
	}
	top := b.write(files{".gitignore": ignored, "numprove.yaml": "exclude: [\"vendor\", \"**/*.gen.ts\"]\n", "pay.num": "send [COIN 1] (source = @world destination = @shop)\n"})
	for n := range count / perFolder {
		folder, texts := filepath.Join(top, "services", fmt.Sprint(n/20), "src", fmt.Sprint(n)), files{}
		check(os.MkdirAll(folder, 0o755))
		for len(texts) < perFolder {
			extension := []string{"ts", "go", "py", "md", "json"}[len(texts)%5]
			var text strings.Builder
			for line := range 10 + random.IntN(150) {
				fmt.Fprintf(&text, hostLines[extension], line)
			}
			texts[fmt.Sprintf("file%d.%s", len(texts), extension)] = text.String()
		}
		writeInto(folder, texts)
	}
	var ours, grep timings
	for range b.rounds {
		ours = append(ours, b.run(top, 0, "prove", ".", "--prop", "success"))
		grep = append(grep, timed(func() { must(exec.CommandContext(b.ctx, "grep", "-r", "@world", top).Output()) }))
	}
	printRow(fmt.Sprintf("one script among %d files, against grep -r", count), ours, grep, walkTarget)
}
