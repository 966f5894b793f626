// Register gives the package in the current directory a main function that offers its exported
// functions and variables to the host. Its argument is the host's import path.
package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"strings"
)

const mainTemplate = `package main

import tenantryHost %q

func main() {
	tenantryHost.Run(tenantryHost.Exports{
%s	})
}
`

func main() {
	if err := register(os.Args[1]); err != nil {
		scanner.PrintError(os.Stderr, err)
		os.Exit(1)
	}
}

func register(hostPath string) error {
	pkg, err := build.ImportDir(".", 0)
	var noFiles *build.NoGoError
	if errors.As(err, &noFiles) {
		return errors.New("the source has no .go file at its top level that builds without cgo")
	}
	if err != nil {
		return err
	}

	var entries strings.Builder
	for _, name := range pkg.GoFiles {
		file, err := prepare(name)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			writeEntries(&entries, declaration)
		}
	}
	if entries.Len() == 0 {
		return errors.New("the package exports nothing: add func Handler(w http.ResponseWriter, r *http.Request)")
	}
	return os.WriteFile("tenantry_main.go", []byte(fmt.Sprintf(mainTemplate, hostPath, &entries)), 0o644)
}

// prepare parses a file, and blanks the name of its main function, if any, to make room for ours.
// No line or column moves.
func prepare(name string) (*ast.File, error) {
	source, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	if file.Name.Name != "main" {
		return nil, fmt.Errorf("%s: the package must be main, not %s", positions.Position(file.Name.Pos()), file.Name)
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "main" {
			copy(source[positions.Position(function.Name.Pos()).Offset:], "_   ")
			return file, os.WriteFile(name, source, 0o644)
		}
	}
	return file, nil
}

// writeEntries goes by names alone. Which of them are handlers is a matter of types, which the host sees.
func writeEntries(entries *strings.Builder, declaration ast.Decl) {
	write := func(name *ast.Ident, operator string) {
		if name.IsExported() {
			fmt.Fprintf(entries, "\t\t%q: %s%s,\n", name.Name, operator, name.Name)
		}
	}
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		if declaration.Recv == nil && declaration.Type.TypeParams == nil {
			write(declaration.Name, "")
		}
	case *ast.GenDecl:
		if declaration.Tok != token.VAR {
			return
		}
		for _, spec := range declaration.Specs {
			for _, name := range spec.(*ast.ValueSpec).Names {
				write(name, "&")
			}
		}
	}
}
