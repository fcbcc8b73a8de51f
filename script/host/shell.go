package host

// shellCommands pass a text on as it is.
var shellCommands = wordsIn(`curl http fctl numscript ledgerctl jq cat echo read export local readonly`)

// command goes on from a word of a shell script.
func (f *flow) command(e expr) {
	parent := f.at(e.first).parent
	if f.at(parent).is(holeOpener) {
		f.written(e, nil)
		return
	}
	line := expr{e.first, e.end}
	for !f.at(line.first).startsLine && !f.at(line.first-1).opens() && f.at(line.first-1).File != nil &&
		!f.at(line.first-1).is(";", "&&") {
		line.first = f.previous(line.first)
	}
	for t := f.at(line.end); t.File != nil && !t.closes() && !t.is(";", "&&") &&
		(!t.startsLine || f.at(line.end-1).is("|")); t = f.at(line.end) {
		line.end = f.next(line.end)
	}
	isGlued := f.at(e.end).isWord && f.at(e.end).Start == f.at(e.end-1).End
	if f.at(e.first-1).is("=") && f.at(e.first-2).isWord && !isGlued && e.first-line.first <= 3 && e.end == line.end {
		f.named(e.first-2, nil, false)
		return
	}
	last := line.first
	for i := line.first; i < line.end; i = f.next(i) {
		if i == line.first || f.at(i-1).is("|") {
			last = i
		}
		if isGlued || f.at(i).is(">>", "+=") || i == last && !shellCommands[f.at(i).spelling] ||
			f.at(last).is("echo", "cat") && f.at(i).text != nil && i != e.first && !f.at(i-1).is(">") {
			f.refuse(e)
		}
	}
	switch {
	case f.at(last).is("read"):
		for i := last + 1; i < line.end; i++ {
			if f.at(i).isWord && !f.at(i-1).is("-") {
				f.named(i, nil, false)
			}
		}
	case !f.at(last).is("cat", "echo", "jq") || f.find(line, ">") > 0:
	case f.at(parent).is("(") && f.inside(parent) == line && f.at(parent-1).is("$"):
		f.follow(expr{parent - 1, line.end + 1}, nil)
	case parent >= 0:
		f.refuse(e) // Its output joins that of other commands.
	}
}
