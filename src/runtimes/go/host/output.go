package host

import (
	"context"
	"net"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

var validRequestID = regexp.MustCompile(`^[\w.:=-]+$`)

const maxRequestIDLength = 128

// interceptable is what overlay.sh makes of an *os.File.
type interceptable interface {
	TenantryIntercept(wrap func(write func([]byte) (int, error)) func(string) error)
}

type goroutineKey struct{}

// The streams as they were before the function's own package could replace them.
var standardStreams = []interface{}{os.Stdout, os.Stderr}

// tagOutput tags what a call's own goroutine writes to stdout and stderr. Other goroutines may work for any call.
func tagOutput(server *http.Server) {
	var requestIDs sync.Map // By goroutine.
	var taggers []*tagger
	for _, stream := range standardStreams {
		file, ok := stream.(interceptable)
		if !ok {
			return
		}
		file.TenantryIntercept(func(write func([]byte) (int, error)) func(string) error {
			lines := &tagger{write: write}
			taggers = append(taggers, lines)
			return func(text string) error {
				found, _ := requestIDs.Load(currentGoroutine())
				requestID, _ := found.(string)
				return lines.writeFor(requestID, text)
			}
		})
	}

	// One goroutine serves all of a connection's calls, so only the first has to find out which.
	server.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		return context.WithValue(ctx, goroutineKey{}, new(string))
	}
	handler := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requestID := r.Header.Get("X-Request-Id")
		if len(requestID) <= maxRequestIDLength && validRequestID.MatchString(requestID) {
			goroutine := r.Context().Value(goroutineKey{}).(*string)
			if *goroutine == "" {
				*goroutine = currentGoroutine()
			}
			requestIDs.Store(*goroutine, requestID)
			defer func() {
				requestIDs.Delete(*goroutine)
				for _, lines := range taggers {
					lines.finishLine(requestID)
				}
			}()
		}
		handler.ServeHTTP(w, r)
	})
}

// currentGoroutine reads the number in "goroutine 7 [running]:", the only place where Go tells it.
func currentGoroutine() string {
	var head [32]byte
	return strings.Fields(string(head[:runtime.Stack(head[:], false)]))[1]
}
