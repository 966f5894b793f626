package host

import (
	"net/http"
	"os"
	"strings"
)

const markHeader = "X-Fission-Call"

// The transport as it was before the function's own package could replace it.
var defaultTransport, _ = http.DefaultTransport.(*http.Transport)

// markSiblingCalls tells the server which call has made a request of a sibling, so that it can cut off a loop.
// It does not wrap the default transport, since much code asserts that this is an *http.Transport.
func markSiblingCalls() {
	if token := os.Getenv("TENANTRY_FUNCTIONS_TOKEN"); token != "" && defaultTransport != nil {
		// It panics if the function has registered the scheme itself, and may keep it.
		defer func() { recover() }()
		defaultTransport.RegisterProtocol("http", marker{token})
	}
}

// marker knows such a request by the function's token, and touches no other.
type marker struct{ token string }

func (m marker) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Header.Get(markHeader) != "" || !strings.Contains(request.Header.Get("Authorization"), m.token) {
		return nil, http.ErrSkipAltProtocol
	}
	current, isKnown := request.Context().Value(callKey{}).(call)
	if !isKnown {
		current = currentCall()
	}
	if current.mark == "" {
		return nil, http.ErrSkipAltProtocol
	}
	marked := request.Clone(request.Context())
	marked.Header.Set(markHeader, current.mark)
	return defaultTransport.RoundTrip(marked)
}
