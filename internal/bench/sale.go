package main

import (
	"fmt"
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

// hardProofs has properties that keep a solver busy until its time is up.
func hardProofs(count int) files {
	var claims strings.Builder
	for i := range count {
		fmt.Fprintf(&claims, "prop cubes_%d: $a * $a * $a + $b * $b * $b + $c * $c * $c != %d\n", i, 33+81*i)
	}
	return files{
		"hard.num":       "vars {\n  number $a\n  number $b\n  number $c\n}\n\nsend [COIN $a + $b + $c] (\n  source = @world\n  destination = @shop\n)\n",
		"hard.num.props": claims.String(),
	}
}
