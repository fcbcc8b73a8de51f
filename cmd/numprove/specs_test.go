package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generatedLedger lets a property name any account and any asset.
// The layout keeps the last template off the machine.
const generatedLedger = `transactions:
  MINT:
    script: |
      vars {
        monetary $amount
        account $to
      }
      send $amount (
        source = @world
        destination = $to
      )
  PAY:
    script: |
      vars {
        monetary $amount
        account $to
      }
      send $amount (
        source = @users:ann
        destination = {
          10% to @fees
          remaining to $to
        }
      )
  SWEEP:
    script: |
      vars { monetary $amount  account $to }
      send [USD/2 *] (source = @fees destination = @bank)
`

// The blocks of a generated spec. The first is the file itself.
var blocks = []string{"", "for MINT {", "for PAY {", "scenario trip {\nrun MINT\nrun PAY"}

type declaration struct {
	block int
	text  string
}

type spec []declaration

func (s spec) String() string {
	text := "fn fee(int): int\nfn owner(int): account\n"
	for i, opener := range blocks {
		text += opener + "\n"
		for _, d := range s {
			if d.block == i {
				text += d.text + "\n"
			}
		}
		if opener != "" {
			text += "}\n"
		}
	}
	return text
}

type specMaker struct{ *rand.Rand }

func (m specMaker) one(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m specMaker) account() string { return m.one("$to", "$to", "@fees", "@users:ann", "@users:bob") }

func (m specMaker) asset() string { return m.one("asset($amount)", "USD/2", "USD/2", "EUR/2") }

func (m specMaker) total() string {
	return m.one("received", "received", "sent", "delta", "before") + "(" + m.account() + ", " + m.asset() + ")"
}

func (m specMaker) claim() string {
	bound := m.one("cap", "cap", "0", "100")
	return m.one("success => ", "") + m.one(
		m.total()+" <= "+bound, m.total()+" <= "+bound, "$amount <= "+bound, m.total()+" >= 0", m.total()+" == 0", "fee($amount) <= "+bound,
		"forall a in @users:*: after(a, "+m.asset()+") >= 0", "sum(a in @users:*: received(a, "+m.asset()+")) <= "+bound,
		"exists x in assets: x == "+m.asset(), "owner(1) != "+m.account(),
	)
}

// assumption may close the ledger to names that a property goes on to use.
func (m specMaker) assumption() string {
	return "assume " + m.one(
		"$amount <= cap", "$amount <= cap", "$amount >= 0", "distinct_accounts",
		"forall x in assets: x == USD/2", `forall x in assets: not x matches "[E-J].*"`,
		"forall a in @users:*: a == @users:ann", "forall a in @users:*: before(a, USD/2) >= 10",
		"forall a in accounts: $amount > 5 => not a in @users:*:**", "forall n in ints: fee(n) <= cap",
	)
}

func (m specMaker) invariant(name string) string {
	balance := "balance(" + m.one("@fees", "@bank", "@users:ann", "@users:bob") + ", " + m.one("USD/2", "EUR/2") + ")"
	return "invariant " + name + ": " + m.one(balance+" >= 0", balance+" <= cap", "forall x in assets: balance(@fees, x) >= 0")
}

// mention is true on every input, and names what nothing else does.
func (m specMaker) mention() string {
	name := m.one("before(@users:zed, USD/2)", "before(@fees, GBP/2)", "before(@users:zed:card, JPY)")
	return m.one(name+" == "+name, name+" >= 0 or "+name+" < 0")
}

func (m specMaker) let() string { return "let cap = " + m.one("5", "100", "1000") }

// start has no properties.
func (m specMaker) start() spec {
	s := spec{{0, m.let()}}
	for block := range blocks[1:] {
		if m.IntN(2) == 0 {
			s = append(s, declaration{block + 1, m.let()})
		}
	}
	for range 1 + m.IntN(2) {
		s = append(s, declaration{m.IntN(2) * m.IntN(len(blocks)), m.assumption()})
	}
	return s
}

// edited moves, adds, removes or renames a declaration.
func (m specMaker) edited(s spec) spec {
	s = slices.Clone(s)
	at, name := m.IntN(len(s)), fmt.Sprint("n", m.Uint32())
	switch m.IntN(10) {
	case 0:
		return append(s, declaration{m.IntN(len(blocks)), m.one(m.assumption(), m.let(), "prop "+name+": "+m.claim())})
	case 1:
		return append(s, declaration{0, m.invariant(name)})
	case 2:
		return append(s[:1], slices.Delete(s, at, at+1)[min(1, len(s)-1):]...)
	case 3:
		// Uses of the name then mean the file's let, or the block's again.
		s[at].text = strings.NewReplacer("let cap", "let top", "let top", "let cap").Replace(s[at].text)
	default:
		for _, i := range m.Perm(len(s)) {
			if d := &s[i]; strings.HasPrefix(d.text, "assume") || m.IntN(8) == 0 && !strings.HasPrefix(d.text, "invariant") {
				d.block = (d.block + 1 + m.IntN(len(blocks)-1)) % len(blocks)
				break
			}
		}
	}
	return s
}
