package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
)

// Handler greets the caller: GET ?name=Ada answers {"hasApiKey":false,"message":"Hello, Ada!"}.
func Handler(w http.ResponseWriter, r *http.Request) {
	greeting := orElse(os.Getenv("GREETING"), "Hello")
	name := orElse(r.URL.Query().Get("name"), "world")
	_, err := readSecret(r, "my-function", "api-key")
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(map[string]any{"message": greeting + ", " + name + "!", "hasApiKey": err == nil})
}

// Each key of a secret is a file, once tenantry.yaml gives the function that secret.
func readSecret(r *http.Request, secret, key string) ([]byte, error) {
	tenant := r.Header.Get("X-Fission-Function-Namespace")
	return os.ReadFile(filepath.Join(os.Getenv("TENANTRY_SECRETS_DIR"), tenant, secret, key))
}

func orElse(value, fallback string) string {
	if value == "" {
		return fallback
	}
	return value
}
