package host

import (
	"context"
	"net"
	"net/http"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

var validRequestID = regexp.MustCompile(`^[\w.:=-]+$`)

const maxRequestIDLength = 128

// call is what the server has said of one call. Either may be empty.
type call struct{ requestID, mark string }

type goroutineKey struct{}
type callKey struct{}

var callsByGoroutine sync.Map

// currentCall is known only on a call's own goroutine. Other goroutines may work for any call.
func currentCall() call {
	found, _ := callsByGoroutine.Load(currentGoroutine())
	current, _ := found.(call)
	return current
}

// followCalls makes each call known to its goroutine and its context.
func followCalls(server *http.Server, ended func(requestID string)) {
	// One goroutine serves all of a connection's calls, so only the first has to find out which.
	server.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		return context.WithValue(ctx, goroutineKey{}, new(string))
	}
	handler := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		current := call{mark: r.Header.Get(markHeader)}
		if id := r.Header.Get("X-Request-Id"); len(id) <= maxRequestIDLength && validRequestID.MatchString(id) {
			current.requestID = id
			defer ended(id)
		}
		goroutine := r.Context().Value(goroutineKey{}).(*string)
		if *goroutine == "" {
			*goroutine = currentGoroutine()
		}
		callsByGoroutine.Store(*goroutine, current)
		defer callsByGoroutine.Delete(*goroutine)
		// In place, since net/http removes a form's temporary files only from the request that it made.
		*r = *r.WithContext(context.WithValue(r.Context(), callKey{}, current))
		handler.ServeHTTP(w, r)
	})
}

// currentGoroutine reads the number in "goroutine 7 [running]:", the only place where Go tells it.
func currentGoroutine() string {
	var head [32]byte
	return strings.Fields(string(head[:runtime.Stack(head[:], false)]))[1]
}
