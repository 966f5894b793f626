// Package host serves one handler of the function that it is compiled with.
//
// It becomes part of the function's module, whose go.mod may name any version of the language,
// so it uses no recent syntax.
package host

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"syscall"
)

// What the launcher, host.ts, hands over.
const (
	entrypointVariable = "TENANTRY_GO_ENTRYPOINT"
	stderrVariable     = "TENANTRY_GO_STDERR"
	listenerDescriptor = 3
	launcherDescriptor = 4
	stderrDescriptor   = 5
)

// stopsOnRequest tells the launcher to write a line where it would send SIGTERM.
const stopsOnRequest = "stops on request"

// Run serves the entrypoint until the launcher asks it to stop, and then until no call is in flight.
func Run(exports Exports) {
	entrypoint, launched := os.LookupEnv(entrypointVariable)
	if !launched {
		log.Fatal("This is a Tenantry function. It runs when it is deployed.")
	}
	os.Unsetenv(entrypointVariable)
	syscall.CloseOnExec(launcherDescriptor)
	launcher := os.NewFile(launcherDescriptor, "launcher")

	// The launcher waits for one line: why the function cannot be served, or an empty one.
	refuse := func(err error) {
		fmt.Fprintln(launcher, err)
		os.Exit(1)
	}
	handler, err := exports.find(entrypoint)
	if err != nil {
		refuse(err)
	}
	listener, err := inheritListener()
	if err != nil {
		refuse(err)
	}
	takeStderr()
	fmt.Fprintf(launcher, "\n%s\n", stopsOnRequest)

	// No timeouts: the gateway owns every deadline.
	server := &http.Server{Handler: guard(handler)}
	followCalls(server, tagOutput())
	markSiblingCalls()
	dropUnusedOnShutdown(server)
	go func() {
		if err := server.Serve(listener); err != http.ErrServerClosed {
			log.Fatal(err)
		}
	}()
	follow(launcher, func() {
		server.Shutdown(context.Background())
		// Go cannot tell who has called signal.Notify, so the host itself does not. The signal then ends the
		// process at once, unless the function listens for it.
		syscall.Kill(os.Getpid(), syscall.SIGTERM)
	})
}

// takeStderr writes to the log directly from now on. Until now the launcher has read along, for a panic's trace.
func takeStderr() {
	if _, offered := os.LookupEnv(stderrVariable); offered {
		os.Unsetenv(stderrVariable)
		// Node has made it non-blocking, and a full pipe would then lose lines.
		syscall.SetNonblock(stderrDescriptor, false)
		duplicate(stderrDescriptor, syscall.Stderr)
		syscall.Close(stderrDescriptor)
	}
}

func inheritListener() (net.Listener, error) {
	file := os.NewFile(listenerDescriptor, "listener")
	defer file.Close()
	return net.FileListener(file)
}

// dropUnusedOnShutdown spares Shutdown its five-second wait for connections that never sent a request.
func dropUnusedOnShutdown(server *http.Server) {
	var unused sync.Map
	server.ConnState = func(connection net.Conn, state http.ConnState) {
		if state == http.StateNew {
			unused.Store(connection, nil)
		} else {
			unused.Delete(connection)
		}
	}
	server.RegisterOnShutdown(func() {
		unused.Range(func(connection, _ interface{}) bool {
			connection.(net.Conn).Close()
			return true
		})
	})
}

// follow calls stop when the launcher asks, and keeps the function from outliving a launcher that was killed.
func follow(launcher io.Reader, stop func()) {
	if _, err := launcher.Read(make([]byte, 1)); err == nil {
		go stop()
	}
	io.Copy(io.Discard, launcher)
	os.Exit(1)
}
