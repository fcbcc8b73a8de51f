package analysis

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

func TestStoreIsBoundedByCountAndByText(t *testing.T) {
	for size, want := range map[int]int{1: 8, 30: 3, 500: 1} {
		s := newStore[int](8, 100)
		for i := range 40 {
			id := key{}.with(strings.Repeat(string(rune('A'+i/2)), size))
			s.Add(id, i)
			if got, _ := s.Get(id); got != i {
				t.Fatalf("got %d, want %d", got, i)
			}
		}
		if got := s.entries.Len(); got != want || s.room != 100-want*size {
			t.Errorf("texts of %d bytes: kept %d with room for %d, want %d", size, got, s.room, want)
		}
	}
}

func TestWorkspaceLooksOnlyAtWhatSharesAFileAndForgetsWhatIsClosed(t *testing.T) {
	w, folder := NewWorkspace(func([]FileState) {}), t.TempDir()
	defer w.Shutdown()
	path := func(i int) string { return filepath.Join(folder, fmt.Sprint(i, ".num")) }
	if err := os.WriteFile(filepath.Join(folder, "all.props"), []byte(`script s = "0.num"`), 0o644); err != nil {
		t.Fatal(err)
	}
	for i := range 50 {
		w.Open(source.NewFile(path(i), "send ["), 1)
	}
	for i, want := range []int{2, 1} {
		if got := w.latest(path(i), nil); len(got.all) != want || len(got.versions) != 1 {
			t.Errorf("news of %d.num looks at %d checks and %d versions", i, len(got.all), len(got.versions))
		}
	}
	for i := range 50 {
		w.Close(path(i))
	}
	if len(w.documents)+len(w.families)+len(w.readers) > 0 {
		t.Errorf("kept %v, %v and %v", w.documents, w.families, w.readers)
	}
}
