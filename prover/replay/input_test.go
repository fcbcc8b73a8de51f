package replay

import (
	"strconv"
	"testing"

	"github.com/numprove/numprove/prover/kernel/num"
)

func TestLookupFindsEachBalanceWithOrWithoutAnIndex(t *testing.T) {
	holding := func(i int) Holding {
		return Holding{Account{Name: strconv.Itoa(i / 4), Scope: strconv.Itoa(i % 2)}, Asset{Name: "USD", Color: strconv.Itoa(i / 2 % 2)}}
	}
	var input Input
	for rows := range 50 {
		balance := input.Lookup()
		for i := range rows {
			if got := balance(holding(i)); !got.Is(int64(i + 1)) {
				t.Fatalf("row %d of %d has %s", i, rows, got)
			}
		}
		if got := balance(holding(rows)); !got.Is(0) {
			t.Fatalf("a holding that is not among %d rows has %s", rows, got)
		}
		input.AddBalance(holding(rows), num.Int(int64(rows+1)))
	}
}
