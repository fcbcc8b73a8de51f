package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/numprove/numprove/source"
)

func TestWorkspaceLooksOnlyAtWhatSharesAFileAndForgetsWhatIsClosed(t *testing.T) {
	w, folder := New(func([]FileState) {}), t.TempDir()
	defer w.Shutdown()
	path := func(i int) string { return filepath.Join(folder, fmt.Sprint(i, ".num")) }
	if err := os.WriteFile(filepath.Join(folder, "all.props"), []byte(`script s = "0.num"`), 0o644); err != nil {
		t.Fatal(err)
	}
	for i := range 50 {
		w.Open(source.NewFile(path(i), "send ["), 1)
	}
	for i, want := range []int{2, 1} {
		if got := w.latest(path(i), nil); len(got.all) != want {
			t.Errorf("news of %d.num looks at %d checks", i, len(got.all))
		}
	}
	for i := range 50 {
		w.Close(path(i))
	}
	if len(w.documents)+len(w.families)+len(w.readers) > 0 {
		t.Errorf("kept %v, %v and %v", w.documents, w.families, w.readers)
	}
}
