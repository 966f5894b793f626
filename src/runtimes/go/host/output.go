package host

import "os"

// interceptable is what overlay.sh makes of an *os.File.
type interceptable interface {
	TenantryIntercept(wrap func(write func([]byte) (int, error)) func(string) error)
}

// The streams as they were before the function's own package could replace them.
var standardStreams = []interface{}{os.Stdout, os.Stderr}

// tagOutput tags what a call's own goroutine writes to stdout and stderr. It returns what finishes a call's lines.
func tagOutput() func(requestID string) {
	var taggers []*tagger
	for _, stream := range standardStreams {
		if file, ok := stream.(interceptable); ok {
			file.TenantryIntercept(func(write func([]byte) (int, error)) func(string) error {
				lines := &tagger{write: write}
				taggers = append(taggers, lines)
				return func(text string) error { return lines.writeFor(currentCall().requestID, text) }
			})
		}
	}
	return func(requestID string) {
		for _, lines := range taggers {
			lines.finishLine(requestID)
		}
	}
}
