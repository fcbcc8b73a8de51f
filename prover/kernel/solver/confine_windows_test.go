package solver_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/numprove/numprove/prover/kernel/solver"
	"golang.org/x/sys/windows"
)

func init() {
	roles["child"] = hang
	roles["wrapper"] = func() {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), roleVariable+"=child")
		if err := child.Start(); err != nil {
			panic(err)
		}
		fmt.Println(child.Process.Pid)
		_ = child.Wait()
	}
}

// hooked runs a function inside Cmd.Start, which asks for Done once the process exists.
type hooked struct {
	context.Context
	hook func()
}

func (h hooked) Done() <-chan struct{} {
	h.hook()
	return nil
}

func TestAChildStartedAtOnceDiesWithTheJob(t *testing.T) {
	fake := newFake(t, "wrapper")
	ctx := &hooked{Context: t.Context()}
	cmd := exec.CommandContext(ctx, fake.Path)
	cmd.Env = append(os.Environ(), fake.Env...)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	awaitChild := sync.OnceValue(func() (pid uint32) {
		if _, err := fmt.Fscan(stdout, &pid); err != nil {
			t.Fatal(err)
		}
		return pid
	})
	// The worst schedule: a solver that is free to run has its child before Start returns.
	ctx.hook = func() {
		if cmd.Process != nil && cmd.SysProcAttr.CreationFlags&windows.CREATE_SUSPENDED == 0 {
			awaitChild()
		}
	}
	killTree, err := solver.StartConfined(cmd)
	if err != nil {
		t.Fatal(err)
	}
	child, err := windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_TERMINATE, false, awaitChild())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = windows.CloseHandle(child) }()
	killTree()
	_ = cmd.Wait()
	const patience = 30_000 // milliseconds
	if event, err := windows.WaitForSingleObject(child, patience); event != windows.WAIT_OBJECT_0 {
		_ = windows.TerminateProcess(child, 1)
		t.Fatalf("the child outlived the job: event %#x, %v", event, err)
	}
}
