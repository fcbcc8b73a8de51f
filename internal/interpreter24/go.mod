module github.com/numprove/numprove/internal/interpreter24

go 1.26.0

require github.com/formancehq/numscript v0.0.24

require (
	github.com/antlr4-go/antlr/v4 v4.13.1 // indirect
	golang.org/x/exp v0.0.0-20250819193227-8b4c13bb791b // indirect
)
