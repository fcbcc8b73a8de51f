package replay

import (
	"context"
	"fmt"
	"maps"

	"github.com/numprove/numprove/script"
)

// Features gives the flags without which a run would end otherwise.
func (s *Script) Features(input Input) []string {
	ending := func(flags map[string]struct{}) string {
		_, err := s.parsed.RunWithFeatureFlags(context.Background(), input.Variables, store{input}, maps.Clone(flags))
		return fmt.Sprint(err)
	}
	var needed []string
	withAll := ending(allFeatures)
	for _, feature := range script.Features {
		others := maps.Clone(allFeatures)
		delete(others, feature)
		if ending(others) != withAll {
			needed = append(needed, feature)
		}
	}
	return needed
}
