// Package service loads, proves, audits and compares, for every front end. It decides what is checked with what, and
// prints nothing.
package service

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/infer"
	"github.com/numprove/numprove/analysis/mutate"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/speculate"
)

// Service answers questions about some files as they are at one moment. Its engine outlives it, and keeps the solvers
// and caches.
type Service struct {
	Engine   *engine.Engine
	Projects *project.Projects
}

// OnDisk serves the files and folders that a user names.
func OnDisk(e *engine.Engine, paths ...string) Service {
	return Service{e, project.Open(project.Disk{}, paths...)}
}

// Load gives the check of a subject, in which every script of its ledger must keep its invariants.
func (s Service) Load(subject project.Subject) *engine.Check {
	return s.Engine.Load(s.Projects.Surrounded(subject))
}

// Infer gives starter properties for the scripts of a file.
func (s Service) Infer(ctx context.Context, path string) (*infer.Starter, error) {
	if project.IsProps(path) {
		return nil, fmt.Errorf("%s holds properties: name the script or schema instead", path)
	}
	subject := s.Projects.Subject(path, "")
	if !infer.IsLone(path) {
		subject = s.Projects.InLedger(subject)
	}
	return infer.Write(ctx, s.Engine, subject)
}

// Mutate holds the properties of each target against small changes to its scripts. An error in a path leaves the
// others.
func (s Service) Mutate(ctx context.Context, selection project.Selection, take func(*mutate.Mutation) error) error {
	if err := s.Engine.Start(); err != nil {
		return err
	}
	found := s.Projects.Discover(selection)
	if found.Errors != nil {
		if err := take(&mutate.Mutation{Problems: problemsOf(found.Errors...), Grade: engine.Refused}); err != nil {
			return err
		}
	} else if found.Targets == nil {
		return errors.New("found no script to mutate")
	}
	for _, target := range found.Targets {
		mutation, err := mutate.Run(ctx, s.Load(s.Projects.SubjectOf(target)))
		if err == nil {
			err = take(mutation)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Speculate probes the named property of the first subject that has it.
func (s Service) Speculate(
	ctx context.Context,
	subjects []project.Subject,
	name string,
	request speculate.Request,
) (speculate.Reply, error) {
	var checks []*engine.Check
	for _, subject := range subjects {
		checks = append(checks, s.Load(subject))
	}
	return fix.Speculate(ctx, checks, name, request)
}

// Compare holds two versions of a file against each other, each in the ledger of the new one.
func (s Service) Compare(ctx context.Context, versions [2]diff.Version, options diff.Options) (diff.Outcome, error) {
	return diff.Versions(ctx, s.Engine, s.Projects, versions, options)
}

// CompareSince holds the files that were asked for against those of a commit. An error leaves the other files.
func (s Service) CompareSince(
	ctx context.Context,
	commit string,
	options diff.Options,
) iter.Seq2[*diff.Listing, error] {
	return diff.Since(ctx, s.Engine, s.Projects, commit, options)
}
