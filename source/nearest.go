package source

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest gives the known word that word is most likely a slip for, if one is
// close enough. Case is ignored, and the earliest wins a tie.
func Nearest(word string, known []string) (string, bool) {
	// Two edits cover a swap of neighbours; very short words get only one.
	allowed := max(2, len(word)/3)
	if len(word) < 4 {
		allowed = 1
	}
	lower := strings.ToLower(word)
	best, found := "", false
	for _, candidate := range known {
		if candidate == word || max(len(candidate)-len(word), len(word)-len(candidate)) > allowed {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance <= allowed && distance < max(len(word), len(candidate)) {
			best, found, allowed = candidate, true, distance-1
		}
	}
	return best, found
}
