package lsp

import (
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/numprove/numprove/analysis/workspace"
	"github.com/numprove/numprove/prover"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// progressDelay keeps quick work from flashing in the editor.
const progressDelay = 500 * time.Millisecond

// progress is the server's long work, as the client sees it.
type progress struct {
	// supported is set by Initialize.
	supported bool
	tokens    atomic.Int64
	// proofs has the work on each script. Only publish uses it.
	proofs map[string]proofWork
}

type proofWork struct {
	work
	// edits grows with each change to the script's files.
	edits int64
}

// work carries the latest news of a task, and is closed at its end.
type work chan protocol.WorkDoneProgressReport

func (w work) report(done, total int) {
	select {
	case <-w:
	default:
	}
	w <- protocol.WorkDoneProgressReport{Kind: "report", Message: new(fmt.Sprintf("%d of %d properties", done, total)), Percentage: new(uint32(100 * done / total))}
}

// startWork shows a task in the client, if it lasts.
func (s *server) startWork(title string) work {
	w := make(work, 1)
	if s.progress.supported {
		go s.showWork(title, w)
	}
	return w
}

func (s *server) showWork(title string, w work) {
	latest, lasts := s.outlast(w)
	if !lasts {
		return
	}
	token := protocol.String(fmt.Sprintf("%s/%d", name, s.progress.tokens.Add(1)))
	if err := s.client.WorkDoneProgressCreate(s.background, &protocol.WorkDoneProgressCreateParams{Token: token}); err != nil {
		return // The client may decline, and must then hear no more of it.
	}
	send := func(value any) {
		text, err := protocol.Marshal(value)
		if err != nil {
			s.log.Warn("progress lost", zap.Error(err))
			return
		}
		s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: text})
	}
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Message: latest.Message, Percentage: latest.Percentage})
	for {
		select {
		case <-s.background.Done():
			return
		case news, open := <-w:
			if !open {
				send(&protocol.WorkDoneProgressEnd{Kind: "end"})
				return
			}
			send(&news)
		}
	}
}

// outlast reports whether work is still under way after the delay, with its latest news.
func (s *server) outlast(w work) (latest protocol.WorkDoneProgressReport, lasts bool) {
	delay := time.After(progressDelay)
	for {
		select {
		case <-s.background.Done():
			return latest, false
		case <-delay:
			return latest, true
		case news, open := <-w:
			if !open {
				return latest, false
			}
			latest = news
		}
	}
}

// followProofs takes the files of one script, its own last. An edit starts the delay again.
func (s *server) followProofs(files []workspace.FileState) {
	var edits int64
	var done, total int
	for _, file := range files {
		if file.Version != nil {
			edits += int64(*file.Version)
		}
		for _, verdict := range file.Verdicts {
			total++
			if verdict.Status() != prover.Pending {
				done++
			}
		}
	}
	main, proofs := files[len(files)-1], s.progress.proofs
	for _, file := range files {
		if shown, ok := proofs[file.Path]; ok && (file.Done || file.Path == main.Path && shown.edits != edits) {
			close(shown.work)
			delete(proofs, file.Path)
		}
	}
	if main.Done {
		return
	}
	if _, ok := proofs[main.Path]; !ok {
		proofs[main.Path] = proofWork{s.startWork("Proving " + filepath.Base(main.Path)), edits}
	}
	if total > 0 {
		proofs[main.Path].report(done, total)
	}
}

func (p *progress) adaptTo(client protocol.ClientCapabilities) {
	p.supported = client.Window != nil && isSet(client.Window.WorkDoneProgress)
	p.proofs = map[string]proofWork{}
}
