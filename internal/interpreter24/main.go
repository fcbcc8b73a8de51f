// Command interpreter24 runs scripts on numscript v0.0.24, the interpreter of
// ledger 2.4, for tests. It is a module of its own, since one build can link only
// one version. It answers each line of JSON with one, in the form of the machine's recordings.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math/big"
	"os"
	"reflect"

	"github.com/formancehq/numscript"
)

type recording struct {
	Script   string   `json:"script"`
	Features []string `json:"features"`
	Refused  *refusal `json:"refused,omitempty"`
	Runs     []*run   `json:"runs"`
}

type refusal struct {
	Line int `json:"line"`
}

type run struct {
	Variables map[string]string `json:"variables"`
	Balances  []struct {
		Account string   `json:"account"`
		Asset   string   `json:"asset"`
		Amount  *big.Int `json:"amount"`
	} `json:"balances"`
	Metadata []struct {
		Account string `json:"account"`
		Key     string `json:"key"`
		Value   string `json:"value"`
	} `json:"metadata"`

	// Outcome is "success", or the name of the error's type.
	Outcome     string                     `json:"outcome"`
	Postings    []numscript.Posting        `json:"postings"`
	TxMeta      map[string]string          `json:"txMeta"`
	AccountMeta numscript.AccountsMetadata `json:"accountMeta"`
}

func (r *run) execute(parsed numscript.ParseResult, features map[string]struct{}) {
	store := numscript.StaticStore{Balances: numscript.Balances{}, Meta: numscript.AccountsMetadata{}}
	for _, row := range r.Balances {
		if store.Balances[row.Account] == nil {
			store.Balances[row.Account] = numscript.AccountBalance{}
		}
		store.Balances[row.Account][row.Asset] = row.Amount
	}
	for _, row := range r.Metadata {
		if store.Meta[row.Account] == nil {
			store.Meta[row.Account] = numscript.AccountMetadata{}
		}
		store.Meta[row.Account][row.Key] = row.Value
	}
	result, err := parsed.RunWithFeatureFlags(context.Background(), r.Variables, store, features)
	r.Variables, r.Balances, r.Metadata = nil, nil, nil
	if err != nil {
		r.Outcome = reflect.TypeOf(err).Name()
		return
	}
	r.Outcome, r.Postings, r.AccountMeta, r.TxMeta = "success", result.Postings, result.AccountsMetadata, map[string]string{}
	for key, value := range result.Metadata {
		r.TxMeta[key] = value.String()
	}
}

func serve(in *json.Decoder, out *json.Encoder) error {
	for {
		var asked recording
		if err := in.Decode(&asked); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("cannot read a script: %w", err)
		}
		parsed, features := numscript.Parse(asked.Script), map[string]struct{}{}
		for _, feature := range asked.Features {
			features[feature] = struct{}{}
		}
		if problems := parsed.GetParsingErrors(); len(problems) > 0 {
			asked.Refused, asked.Runs = &refusal{problems[0].Start.Line + 1}, nil
		}
		for _, each := range asked.Runs {
			each.execute(parsed, features)
		}
		if err := out.Encode(asked); err != nil {
			return err
		}
	}
}

func main() {
	if err := serve(json.NewDecoder(bufio.NewReader(os.Stdin)), json.NewEncoder(os.Stdout)); err != nil {
		log.Fatal(err)
	}
}
