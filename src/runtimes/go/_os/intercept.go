// This file joins the standard library's os package in a function's build: see overlay.sh.

package os

import "sync/atomic"

var stdoutInterceptor, stderrInterceptor atomic.Value

// The files as they are at the start, since the variables may be assigned to.
var interceptedStdout, interceptedStderr = Stdout, Stderr

func (f *File) interceptor() *atomic.Value {
	switch f {
	case interceptedStdout:
		return &stdoutInterceptor
	case interceptedStderr:
		return &stderrInterceptor
	}
	return nil
}

// TenantryIntercept gives what is written to stdout or stderr to the function that wrap returns.
// Its argument writes to the file itself.
func (f *File) TenantryIntercept(wrap func(write func([]byte) (int, error)) func(string) error) {
	if interceptor := f.interceptor(); interceptor != nil {
		interceptor.Store(wrap(f.write))
	}
}

func (f *File) interceptedWrite(b []byte) (int, error) {
	interceptor := f.interceptor()
	if interceptor == nil || interceptor.Load() == nil {
		return f.write(b)
	}
	// A copy, or every buffer that is written to any file would have to live on the heap.
	if err := interceptor.Load().(func(string) error)(string(b)); err != nil {
		return 0, err
	}
	return len(b), nil
}
