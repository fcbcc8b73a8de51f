package main

import (
	"os"
	"testing"

	"golang.org/x/sys/windows"
)

func TestAConsoleIsToldToObeyEscapes(t *testing.T) {
	t.Setenv("TERM", "")
	t.Setenv("NO_COLOR", "")
	// This fails if there is a console already, which does as well.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("AllocConsole").Call()
	file, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	console := windows.Handle(file.Fd())
	if err := windows.SetConsoleMode(console, windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_WRAP_AT_EOL_OUTPUT); err != nil {
		t.Fatal(err)
	}
	style := styleFor(file)
	var mode uint32
	if err := windows.GetConsoleMode(console, &mode); err != nil || !style.Color || mode&windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING == 0 {
		t.Errorf("got %+v and the mode %#x, %v", style, mode, err)
	}
}
