package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// sale is the script that is edited. Each edition has a new commission, so no
// answer is cached, and every other one is over 10%, so that verdicts change.
func sale(edition, sends int) string {
	var text strings.Builder
	fmt.Fprintf(&text, `vars {
  account $buyer
  account $seller
  monetary $price
}

send $price (
  source = @users:$buyer:wallet
  destination = {
    %d/1000 to @platform:fees
    remaining to @sellers:$seller:main
  }
)
`, 20+edition/2+100*(edition%2))
	for i := 1; i < sends; i++ {
		fmt.Fprintf(&text, "\nsend $price (\n  source = @books:%d allowing overdraft up to $price\n  destination = @books:%d\n)\n", i, i+1)
	}
	return text.String()
}

const saleProperties = `let fee = received(@platform:fees)

prop fee_capped:   success => fee <= ceil(10% * $price)
prop fee_floor:    success => fee >= floor(10% * $price)
prop seller_paid:  success => delta(@sellers:$seller:main) == $price - fee
prop buyer_pays:   success => delta(@users:$buyer:wallet) == -$price
prop no_overdraft: before(@users:$buyer:wallet) >= 0 => after(@users:$buyer:wallet) >= 0
prop declined:     $price > max(before(@users:$buyer:wallet), 0) => fails
prop never_fails:  $price >= 0 => success
`

func saleVerdicts(edition int) []string {
	verdicts := []string{"valid", "counterexample", "valid", "valid", "valid", "valid", "counterexample"}
	if edition%2 == 1 {
		verdicts[0], verdicts[1] = verdicts[1], verdicts[0]
	}
	return verdicts
}

func saleOf(sends int) files {
	return files{"sale.num": sale(0, sends), "sale.num.props": saleProperties}
}

// rewriteOf has a sale, and an equal one that spells out the remaining share.
func rewriteOf(sends int) files {
	return files{"old.num": sale(0, sends), "new.num": strings.Replace(sale(0, sends), "remaining", "98%", 1)}
}

func scenarioOf(steps int) files {
	return files{"sale.num": sale(0, 1), "sale.num.props": fmt.Sprintf(`scenario sales {
%s  prop buyer_pays: success => delta(@users:$buyer:wallet) == -%d * $price
  prop conserved: success => received(@platform:fees) + received(@sellers:$seller:main) == %[2]d * $price
  prop never_fails: $price >= 0 => success
}
`, strings.Repeat("  run sale\n", steps), steps)}
}

// hardProofs has subset sums, which keep a solver busy until its time is up.
func hardProofs(count int) files {
	const items, heaviest = 48, 1 << 48
	random := rand.New(rand.NewPCG(1, 0))
	var vars, claims strings.Builder
	var weights []string
	for i := range items {
		fmt.Fprintf(&vars, "  number $n%d\n", i)
		fmt.Fprintf(&claims, "assume $n%d >= 0 and $n%[1]d <= 1\n", i)
		weights = append(weights, fmt.Sprintf("%d * $n%d", random.Int64N(heaviest), i))
	}
	for i := range count {
		fmt.Fprintf(&claims, "prop subset_%d: %s != %d\n", i, strings.Join(weights, " + "), int64(items*heaviest/4)+int64(i))
	}
	return files{
		"hard.num":       "vars {\n" + vars.String() + "}\n\nsend [COIN $n0] (\n  source = @world\n  destination = @shop\n)\n",
		"hard.num.props": claims.String(),
	}
}
