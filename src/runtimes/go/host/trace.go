package host

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

const maxFrames = 100

// panicTrace lists the frames from a panic back to the handler, with the function's files by the names that
// their author knows. Call it while the panic is being handled.
func panicTrace() string {
	_, thisFile, _, _ := runtime.Caller(0)
	// A file is named by its package's import path, and this package lies at the top of the function's.
	host := path.Dir(thisFile) + "/"
	root := path.Dir(path.Dir(thisFile)) + "/"

	counters := make([]uintptr, maxFrames)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	var trace, pending string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.File, host) || strings.HasPrefix(frame.File, "runtime/") {
			continue
		}
		pending += fmt.Sprintf("%s\n\t%s:%d\n", frame.Function, strings.TrimPrefix(frame.File, root), frame.Line)
		// What net/http does on the way to the handler says nothing about the function.
		if !strings.HasPrefix(frame.File, "net/http/") {
			trace, pending = trace+pending, ""
		}
	}
	return trace
}
