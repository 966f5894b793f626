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
	"os/signal"
	"sync"
	"syscall"
)

// What the launcher, host.ts, hands over.
const (
	entrypointVariable = "TENANTRY_GO_ENTRYPOINT"
	listenerDescriptor = 3
	launcherDescriptor = 4
)

// Run serves the entrypoint until SIGTERM, and then until no call is in flight.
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
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	fmt.Fprintln(launcher)
	go exitWith(launcher)

	// No timeouts: the gateway owns every deadline.
	server := &http.Server{Handler: guard(handler)}
	tagOutput(server)
	dropUnusedOnShutdown(server)
	go func() {
		if err := server.Serve(listener); err != http.ErrServerClosed {
			log.Fatal(err)
		}
	}()
	<-stop
	server.Shutdown(context.Background())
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

// exitWith keeps the function from outliving a launcher that was killed.
func exitWith(launcher io.Reader) {
	io.Copy(io.Discard, launcher)
	os.Exit(1)
}
