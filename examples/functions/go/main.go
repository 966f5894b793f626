package main

import (
	"encoding/json"
	"net/http"
)

// Handler greets the caller: GET ?name=Ada answers {"hello":"Ada"}.
func Handler(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("name")
	if name == "" {
		name = "world"
	}
	body, _ := json.Marshal(map[string]string{"hello": name})
	w.Header().Set("Content-Type", "application/json")
	w.Write(body)
}
