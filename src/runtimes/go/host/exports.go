package host

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"sort"
	"strings"
)

const defaultEntrypoint = "Handler"

// Exports holds a package's exported functions, and pointers to its exported variables, by name.
type Exports map[string]interface{}

func (exports Exports) find(entrypoint string) (http.Handler, error) {
	name := strings.TrimSpace(entrypoint)
	if name == "" {
		name = defaultEntrypoint
	}
	export, found := exports[name]
	if handler := asHandler(export); handler != nil {
		return handler, nil
	}
	problem := fmt.Sprintf("The package exports no %q", name)
	if found {
		problem = name + " is neither a func(http.ResponseWriter, *http.Request) nor an http.Handler with a value"
	}
	return nil, fmt.Errorf("%s. Handlers found: %s", problem, exports.listHandlers())
}

func (exports Exports) listHandlers() string {
	var names []string
	for name, export := range exports {
		if asHandler(export) != nil {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "none."
	}
	sort.Strings(names)
	return strings.Join(names, ", ") + "."
}

// asHandler returns nil for anything that cannot serve a call.
func asHandler(export interface{}) http.Handler {
	value := reflect.ValueOf(export)
	isPointer := value.Kind() == reflect.Ptr
	if (isPointer || value.Kind() == reflect.Func) && value.IsNil() {
		return nil
	}
	switch export := export.(type) {
	case func(http.ResponseWriter, *http.Request):
		return http.HandlerFunc(export)
	case func(context.Context, http.ResponseWriter, *http.Request):
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { export(r.Context(), w, r) })
	case *http.HandlerFunc:
		// The pointer is a handler too, even while the variable is nil.
		return asHandler(*export)
	case http.Handler:
		return export
	}
	if isPointer {
		return asHandler(value.Elem().Interface())
	}
	return nil
}
