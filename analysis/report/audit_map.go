package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/prover/audit"
)

// A map with more than this cannot be read, and the table of routes stands in for it.
const (
	maxMapFamilies = 60
	maxMapRoutes   = 150
)

// Lengths on the map, in pixels, and what its labels may hold.
const (
	mapLine       = 15
	scriptLetter  = 6.1
	boxPadding    = 10
	markSize      = 21
	familyLetters = 22
	routeScripts  = 3
	marksInRow    = 6
)

// route is every way that money goes from one family to another.
type route struct {
	From, To string
	Scripts  []string
}

func routesOf(flows []audit.Flow) (routes []route) {
	known := map[[2]string]int{}
	for _, flow := range flows {
		ends := [2]string{flow.From, flow.To}
		if _, ok := known[ends]; !ok {
			known[ends], routes = len(routes), append(routes, route{From: flow.From, To: flow.To})
		}
		if r := &routes[known[ends]]; !slices.Contains(r.Scripts, flow.Script) {
			r.Scripts = append(r.Scripts, flow.Script)
		}
	}
	return routes
}

// ledgerMap has a box for each family and an arrow for each route between two.
type ledgerMap struct {
	Width, Height int
	Boxes, Arrows []*shape
}

// shape is a box, or the label of an arrow with its Path.
type shape struct {
	Title, Class, Path  string
	X, Y, Width, Height int
	Lines               []mapText
	// Marks are the findings about a family.
	Marks  []numbered
	MarksY int
	// ends are the boxes that an arrow joins.
	ends [2]int
}

// Left is where the shape starts, from its X in the middle.
func (s *shape) Left() int { return -s.Width / 2 }

type mapText struct {
	Text, Class string
	Y           int
}

func (s *shape) write(text, class string, letter float64) {
	text = oneLine(text)
	if runes := []rune(text); len(runes) > maxLetters {
		text = string(runes[:maxLetters-1]) + "…"
	}
	s.Lines = append(s.Lines, mapText{text, class, s.Height + mapLine - 4})
	s.Width, s.Height = max(s.Width, int(math.Ceil(letter*float64(utf8.RuneCountInString(text))))), s.Height+mapLine
}

// writeScripts names a few, and first those that a finding on the route blames.
func (s *shape) writeScripts(r route, prefix string, findings []numbered) {
	room := routeScripts
	if len(r.Scripts) == room+1 {
		room++
	}
	for _, class := range []string{"warning", accepted, "note", ""} {
		for _, script := range r.Scripts {
			blames := func(f numbered) bool {
				return f.Script == script && (slices.Contains(f.Families, r.From) || slices.Contains(f.Families, r.To))
			}
			if gravest(findings, blames) == class && room > 0 {
				s.write(prefix+script, "script "+class, scriptLetter)
				room--
			}
		}
	}
	if more := len(r.Scripts) - routeScripts; more > 1 {
		s.write(fmt.Sprintf("and %d more", more), "script", scriptLetter)
	}
}

// gravest gives the severity of the first finding that fits, or "".
func gravest(findings []numbered, fits func(numbered) bool) string {
	if at := slices.IndexFunc(findings, fits); at >= 0 {
		return findings[at].Class
	}
	return ""
}

// segment is what a box keeps on one line. An id stays with the word before it.
var segment = regexp.MustCompile(`[^: ]*(:\*)*[: ]?`)

func familyBox(family string, routes []route, findings []numbered) *shape {
	box := &shape{Title: family, Height: boxPadding}
	if family == audit.Chosen || family == "@world" {
		box.Class = "outside"
	}
	for _, f := range findings {
		if slices.Contains(f.Families, family) {
			box.Marks = append(box.Marks, f)
		}
	}
	if len(box.Marks) > 0 {
		box.Class += " " + box.Marks[0].Class
	}
	line := ""
	for _, word := range segment.FindAllString(family, -1) {
		if line != "" && len(line+word) > familyLetters {
			box.write(line, "", letterWidth)
			line = ""
		}
		line += word
	}
	box.write(line, "", letterWidth)
	// A route within one family goes in its box, where it takes less room than a loop.
	for _, r := range routes {
		if r.From == family && r.To == family {
			box.writeScripts(r, "↻ ", findings)
		}
	}
	box.Width, box.MarksY = max(box.Width, min(len(box.Marks), marksInRow)*markSize)+2*boxPadding, box.Height
	box.Height += (len(box.Marks)+marksInRow-1)/marksInRow*markSize + boxPadding
	return box
}

// drawMap gives nil for a ledger that moves nothing, or that cannot be drawn.
func drawMap(families []string, routes []route, findings []numbered) *ledgerMap {
	if len(routes) == 0 || len(routes) > maxMapRoutes {
		return nil
	}
	var m ledgerMap
	box := func(family string) int {
		at := slices.IndexFunc(m.Boxes, func(box *shape) bool { return box.Title == family })
		if at < 0 {
			at, m.Boxes = len(m.Boxes), append(m.Boxes, familyBox(family, routes, findings))
		}
		return at
	}
	for _, r := range routes {
		arrow := &shape{Title: r.From + " → " + r.To + ": " + strings.Join(r.Scripts, ", "), ends: [2]int{box(r.From), box(r.To)}}
		if r.From != r.To {
			arrow.writeScripts(r, "", findings)
			arrow.Height += 3 // Room for underscores.
			m.Arrows = append(m.Arrows, arrow)
		}
	}
	for _, family := range families {
		box(family)
	}
	if len(m.Boxes) > maxMapFamilies || !m.layOut() {
		return nil
	}
	return &m
}
