package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"go.lsp.dev/protocol"
)

// configure applies the settings that are right and reports those that are not.
func (s *server) configure(text []byte) error {
	options, err := parseSettings(text)
	return errors.Join(err, s.workspace.Configure(options))
}

func parseSettings(text []byte) (engine.Options, error) {
	var settings struct{ Solver, Timeout string }
	var err error
	if len(text) > 0 && json.Unmarshal(text, &settings) != nil {
		err = errors.New(`the settings must look like {"solver": "z3", "timeout": "10s"}`)
	}
	options := engine.Options{Solver: settings.Solver, Timeout: engine.DefaultTimeout}
	if settings.Timeout != "" {
		timeout, invalid := time.ParseDuration(settings.Timeout)
		if invalid != nil || timeout <= 0 {
			return options, fmt.Errorf(`the timeout %q is not a positive duration such as "10s"; using %s`, settings.Timeout, options.Timeout)
		}
		options.Timeout = timeout
	}
	return options, err
}

func (s *server) DidChangeConfiguration(_ context.Context, params *protocol.DidChangeConfigurationParams) error {
	var sections map[string]json.RawMessage
	if err := json.Unmarshal(params.Settings, &sections); err != nil {
		return err
	}
	if settings, ok := sections[name]; ok {
		s.showError(s.configure(settings))
	}
	return nil
}
