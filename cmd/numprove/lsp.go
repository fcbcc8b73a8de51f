package main

import (
	"errors"
	"io"
	"os"

	"github.com/numprove/numprove/lsp"
	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

func lspCommand(exitCode *int) *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve the Language Server Protocol on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
			log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), zap.InfoLevel))
			stdio := struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, os.Stdout}
			err := lsp.Serve(command.Context(), stdio, log)
			if errors.Is(err, lsp.ErrNoShutdown) {
				*exitCode = 1
				return nil
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, the only transport")
	command.Flags().Int("clientProcessId", 0, "ignored: the server ends when its input closes")
	return command
}
