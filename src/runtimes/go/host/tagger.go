package host

import (
	"strings"
	"sync"
	"unicode/utf8"
)

const separator = "\x1f"

// tagger marks one stream's text as src/workloads/call-tags.ts describes. Text of no known call has the id "".
type tagger struct {
	write func([]byte) (int, error)
	lock  sync.Mutex
	// Whether the stream is in the middle of a line, and whose.
	isOpen bool
	owner  string
	// The ids of calls whose line is open or set aside. It is read without the lock, so that a call
	// that wrote nothing never waits for one whose write is held up.
	unfinished sync.Map
}

func (t *tagger) writeFor(requestID, text string) error {
	if text == "" {
		return nil
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	start := ""
	if !t.isOpen || t.owner != requestID {
		start = t.leaveLine() + t.enterLine(requestID)
	}
	t.isOpen, t.owner = !strings.HasSuffix(text, "\n"), requestID
	if t.isOpen {
		t.unfinished.Store(requestID, nil)
	} else {
		t.unfinished.Delete(requestID)
	}
	text = strings.ReplaceAll(text, separator, "^_")
	if requestID != "" {
		last := len(text) - 1
		text = strings.ReplaceAll(text[:last], "\n", "\n"+separator+"["+requestID+"] ") + text[last:]
	}
	if last, _ := utf8.DecodeLastRuneInString(text); last != utf8.RuneError {
		text += t.leaveLine()
	}
	_, err := t.write([]byte(start + text))
	return err
}

func (t *tagger) finishLine(requestID string) {
	if _, found := t.unfinished.Load(requestID); found {
		t.writeFor(requestID, "\n")
	}
}

func (t *tagger) leaveLine() string {
	if !t.isOpen {
		return ""
	}
	t.isOpen = false
	return separator + "\n"
}

func (t *tagger) enterLine(requestID string) string {
	if _, found := t.unfinished.Load(requestID); found {
		return separator + "[" + requestID + "]+"
	}
	if requestID == "" {
		return ""
	}
	return separator + "[" + requestID + "] "
}
