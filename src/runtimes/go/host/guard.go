package host

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
)

// guard refuses a second specialization, and turns a panic into a 500.
func guard(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && (r.URL.Path == "/specialize" || r.URL.Path == "/v2/specialize") {
			sendText(w, http.StatusBadRequest, "This host has already been specialized.")
			return
		}
		response := &trackedResponse{ResponseWriter: w}
		if r.Method == http.MethodHead {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			r, response.afterFlush = r.WithContext(ctx), cancel
		}
		defer answerPanic(response)
		handler.ServeHTTP(response, r)
	})
}

// answerPanic gives the cause to the log alone, as callers may be strangers to the function's author.
func answerPanic(response *trackedResponse) {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != http.ErrAbortHandler {
		fmt.Fprintf(os.Stderr, "The function failed: panic: %v\n%s", cause, panicTrace())
	}
	if response.started || cause == http.ErrAbortHandler {
		// A broken connection keeps half a body from passing as whole.
		panic(http.ErrAbortHandler)
	}
	sendText(response, http.StatusInternalServerError, "Internal server error")
}

// sendText answers in place of anything that the function had prepared.
func sendText(w http.ResponseWriter, status int, text string) {
	for name := range w.Header() {
		delete(w.Header(), name)
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	io.WriteString(w, text)
}

// trackedResponse knows whether it is too late for a status. It keeps streaming and WebSockets possible.
type trackedResponse struct {
	http.ResponseWriter
	started bool
	// The caller of a HEAD has its whole answer after a flush, and would send its next request to a
	// connection that a stream still holds. So the handler is told that the caller has left.
	afterFlush context.CancelFunc
	isOver     bool
}

func (r *trackedResponse) WriteHeader(status int) {
	r.ResponseWriter.WriteHeader(status)
	r.started = r.started || status >= http.StatusOK
}

func (r *trackedResponse) Write(data []byte) (int, error) {
	if r.isOver {
		return 0, http.ErrBodyNotAllowed
	}
	r.started = true
	return r.ResponseWriter.Write(data)
}

func (r *trackedResponse) Flush() {
	r.started = true
	r.ResponseWriter.(http.Flusher).Flush()
	if r.afterFlush != nil {
		r.isOver = true
		r.afterFlush()
	}
}

func (r *trackedResponse) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	r.started = true
	return r.ResponseWriter.(http.Hijacker).Hijack()
}

// CloseNotify is deprecated, but frameworks such as Gin assert that a response has it.
func (r *trackedResponse) CloseNotify() <-chan bool {
	return r.ResponseWriter.(http.CloseNotifier).CloseNotify()
}

func (r *trackedResponse) Unwrap() http.ResponseWriter {
	return r.ResponseWriter
}
