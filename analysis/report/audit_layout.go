package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/d2lang/dagro"
)

// In pixels: what the page has room for, and the straight end that an arrow keeps for its head.
const mapWidth, headLength = 1060, 8

// tries bounds the number of layouts times the arrows in each.
const tries = 4 * maxMapRoutes

// layOut places the shapes in ranks, down or across the page, and reports whether they can be read.
func (m *ledgerMap) layOut() bool {
	// Where the search for cycles starts changes the picture much, and a small layout takes under a millisecond.
	var best *dagro.LayoutOutput
	var across bool
	for start := range min(len(m.Boxes), tries/(len(m.Arrows)+1)) {
		for _, turned := range []bool{false, true} {
			if layout := m.layoutFrom(start, turned); layout != nil && (best == nil || clutter(layout) < clutter(best)) {
				best, across = layout, turned
			}
		}
	}
	if best == nil || best.Width > 3*mapWidth {
		return false
	}
	m.Width, m.Height = int(best.Width), int(best.Height)
	for i, box := range m.Boxes {
		box.X, box.Y = int(best.Nodes[i].X), int(best.Nodes[i].Y)-box.Height/2
	}
	for i, arrow := range m.Arrows {
		arrow.X, arrow.Y = int(best.Edges[i].X), int(best.Edges[i].Y)-arrow.Height/2
	}
	m.trace(best, across)
	return true
}

func (m *ledgerMap) layoutFrom(start int, across bool) *dagro.LayoutOutput {
	graph := dagro.LayoutInput{RankDir: "TB", RankSep: 76, NodeSep: 22, EdgeSep: 14, MarginX: boxPadding, MarginY: boxPadding}
	if across {
		graph.RankDir = "LR"
	}
	n := len(m.Boxes)
	for i, box := range slices.Concat(m.Boxes[start:], m.Boxes[:start]) {
		graph.Nodes = append(graph.Nodes, dagro.LayoutNode{ID: fmt.Sprint(i), Parent: -1, Width: float64(box.Width), Height: float64(box.Height)})
	}
	for _, arrow := range m.Arrows {
		edge := dagro.NewLayoutEdge((arrow.ends[0]+n-start)%n, (arrow.ends[1]+n-start)%n)
		edge.Width, edge.Height, edge.LabelPos = float64(arrow.Width), float64(arrow.Height), "c"
		graph.Edges = append(graph.Edges, edge)
	}
	var layout dagro.LayoutOutput
	if dagro.LayoutTyped(&graph, &layout) != nil {
		return nil
	}
	layout.Nodes = slices.Concat(layout.Nodes[n-start:], layout.Nodes[:n-start])
	return &layout
}

// clutter is the length of all the arrows, which counts for more on a map that must shrink.
func clutter(layout *dagro.LayoutOutput) (length float64) {
	for _, edge := range layout.Edges {
		for i, p := range edge.Points[1:] {
			length += math.Hypot(p.X-edge.Points[i].X, p.Y-edge.Points[i].Y)
		}
	}
	return length * math.Pow(max(1, layout.Width/mapWidth), 3)
}

// trace draws the arrows straight through each rank, and bends them only in the gaps.
// The library's own lines cut corners, and so pass behind boxes.
func (m *ledgerMap) trace(layout *dagro.LayoutOutput, across bool) {
	// In here ranks are rows, with one Y each.
	turn := func(x, y float64) dagro.Point {
		if across {
			x, y = y, x
		}
		return dagro.Point{X: x, Y: y}
	}
	size := func(s *shape) dagro.Point { return turn(float64(s.Width), float64(s.Height)) }
	center := func(box int) dagro.Point { return turn(layout.Nodes[box].X, layout.Nodes[box].Y) }
	depths := map[float64]float64{}
	for i, box := range m.Boxes {
		depths[center(i).Y] = max(depths[center(i).Y], size(box).Y)
	}
	type side struct {
		box    int
		facing float64
	}
	type port struct{ end, next *dagro.Point }
	ports := map[side][]port{}
	lines := make([][]dagro.Point, len(m.Arrows))
	for i, arrow := range m.Arrows {
		row := turn(layout.Edges[i].X, layout.Edges[i].Y).Y
		depths[row] = max(depths[row], size(arrow).Y)
		for _, p := range layout.Edges[i].Points {
			lines[i] = append(lines[i], turn(p.X, p.Y))
		}
		line, last := lines[i], len(lines[i])-1
		for end, p := range []port{{&line[0], &line[1]}, {&line[last], &line[last-1]}} {
			*p.end = center(arrow.ends[end])
			at := side{arrow.ends[end], math.Copysign(1, p.next.Y-p.end.Y)}
			ports[at] = append(ports[at], p)
		}
	}
	// The arrows on one side of a box share it out, in the order that keeps them from crossing.
	for at, shared := range ports {
		slices.SortStableFunc(shared, func(a, b port) int { return cmp.Compare(a.next.X, b.next.X) })
		for i, p := range shared {
			p.end.X += (size(m.Boxes[at.box]).X - boxPadding) * ((float64(i)+0.5)/float64(len(shared)) - 0.5)
		}
	}
	at := func(x, y float64) string { return fmt.Sprintf("%.0f %.0f ", turn(x, y).X, turn(x, y).Y) }
	for i, arrow := range m.Arrows {
		line := lines[i]
		first, last := line[0], line[len(line)-1]
		half := math.Copysign(0.5, last.Y-first.Y)
		arrow.Path = "M" + at(first.X, first.Y+half*size(m.Boxes[arrow.ends[0]]).Y)
		for j, to := range line[1:] {
			from := line[j]
			start, end := from.Y+half*depths[from.Y], to.Y-half*depths[to.Y]
			if to == last {
				end -= half * 2 * headLength
			}
			middle := (start + end) / 2
			arrow.Path += "L" + at(from.X, start) + "C" + at(from.X, middle) + at(to.X, middle) + at(to.X, end)
		}
		arrow.Path += "L" + at(last.X, last.Y-half*size(m.Boxes[arrow.ends[1]]).Y)
	}
}
