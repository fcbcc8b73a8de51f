package model_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/script/schema"
)

func TestChartLanguageEqualsTheChart(t *testing.T) {
	random := seeded.Random(5)
	segments := []string{"a", "b", "ab", "1", "a1", "12"}
	var grow func(depth int) *schema.Chart
	grow = func(depth int) *schema.Chart {
		node := &schema.Chart{IsAccount: depth == 0 || random.IntN(3) == 0, Fixed: map[string]*schema.Chart{}}
		for range depth {
			node.Fixed[segments[random.IntN(len(segments))]] = grow(random.IntN(depth))
		}
		if depth > 0 && random.IntN(2) == 0 {
			node.Variable = grow(depth - 1)
			node.Variable.Pattern = []*regexp.Regexp{nil, regexp.MustCompile(`^[0-9]+$`), regexp.MustCompile(`a|2$`)}[random.IntN(3)]
		}
		return node
	}
	fitting := 0
	for range 100 {
		chart := grow(3)
		names := model.NewChart(chart).Names()
		for range 100 {
			parts := make([]string, 1+random.IntN(3))
			for i := range parts {
				parts[i] = segments[random.IntN(len(segments))]
			}
			name := strings.Join(parts, ":")
			if names.Has(name) != chart.Has(name) {
				t.Fatalf("%s: the chart says %v", name, chart.Has(name))
			}
			if chart.Has(name) {
				fitting++
			}
		}
	}
	if fitting < 500 {
		t.Errorf("only %d names fit", fitting)
	}
}
