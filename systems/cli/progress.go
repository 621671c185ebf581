package cli

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/warren/warren/engine/level"
)

const (
	progressDelay    = 400 * time.Millisecond // a quicker load shows no bar
	progressInterval = 50 * time.Millisecond
)

// showProgress draws a bar on a terminal, once loading has taken a while, until
// stop is called. It draws none for a game that follows the progress itself.
func (s *session) showProgress(loader *level.Loader) (stop func()) {
	terminal, ok := s.log.(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) || loader.Progress != nil {
		return func() {}
	}
	var lock sync.Mutex
	var bar *progressbar.ProgressBar
	began := time.Now()
	loader.Progress = func(done, total int64) {
		lock.Lock()
		defer lock.Unlock()
		if bar == nil && time.Since(began) > progressDelay {
			bar = progressbar.NewOptions64(total,
				progressbar.OptionSetWriter(terminal), progressbar.OptionSetDescription("loading"),
				progressbar.OptionShowBytes(true), progressbar.OptionThrottle(progressInterval),
				progressbar.OptionClearOnFinish())
		}
		if bar != nil {
			bar.ChangeMax64(total + 1)
			_ = bar.Set64(min(done, total)) // a bar that cannot be drawn is no reason to stop
		}
	}
	return func() {
		loader.Progress = nil
		if bar != nil {
			_ = bar.Finish()
		}
	}
}
