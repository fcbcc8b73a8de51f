package diff

import (
	"strings"
	"testing"
)

func TestAMissingGitIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := openRevision(t.Context(), "HEAD", "."); err == nil || !strings.Contains(err.Error(), "needs git") {
		t.Errorf("got %v", err)
	}
}
