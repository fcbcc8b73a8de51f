package props

import "testing"

const spelledID = "type: `$u` is an id, so it can only be a segment of an account, or be compared with a string or an account"

var messages = []struct {
	env               func() *Env
	text, want, fixed string
}{
	{payout, "assume $n = 1", "«=» syntax: write `==` instead of `=`", "assume $n == 1"},
	{payout, "assume true&&false", "«&&» syntax: write `and` instead of `&&`", "assume true and false"},
	{payout, "assume !success", "«!» syntax: write `not` instead of `!`", "assume not success"},
	{payout, "assume 0 < $n <= 9", "«<=» syntax: comparisons do not chain; write `... and $n <= ...`", "assume 0 < $n and $n <= 9"},
	{payout, "assume true <=> true <=> true", "«<=>» syntax: `<=>` does not chain; add parentheses", ""},
	{payout, "assume $rate < 1.5", "«1.5» syntax: `1.5` is not a whole number; write an amount in minor units, a percentage such as `1.5%`, or `portion(15, 10)`", ""},
	{payout, "assume $n > 1__0", "«1__0» syntax: `_` can only stand between two digits", ""},
	{payout, "assume $n >\nassume true", "«>» syntax: expected an expression after `>`", ""},
	{payout, "prop p success", "«success» syntax: expected `:`, found `success`", ""},
	{payout, "assme true", "«assme» syntax: expected `prop`, `find`, `assume`, `let` or `fn`, found `assme`; did you mean `assume`?", "assume true"},
	{payout, "assume true\u00a0", "«\u00a0» syntax: expected an operator or the next declaration, found a no-break space", ""},
	{payout, "assume $owner in @users:**:wallet", "«**» syntax: `**` can only end a pattern; `*` stands for one segment", ""},
	{payout, "assume forall a in @users:*:true", "«@users:*:true» syntax: expected `:` and a space after the pattern", ""},
	{payout, "let success = 1", "«success» reserved-name: `success` is a keyword, so it cannot name a let; rename it", ""},
	{payout, "let if = 1", "«if» reserved-name: `if` is a keyword, so it cannot name a let; rename it", ""},
	{payout, "fn then(int): int", "«then» reserved-name: `then` is a keyword, so it cannot name a fn; rename it", ""},
	{payout, "fn meta(int): int", "«meta» reserved-name: `meta` is a keyword, so it cannot name a fn; rename it", ""},
	{payout, "assume exists else in ints: true",
		"«else» reserved-name: `else` is a keyword, so it cannot name a bound variable; rename it", ""},
	{payout, "assume forall not in ints: true", "«not» reserved-name: `not` is a keyword, so it cannot name a bound variable; rename it", ""},
	{payout, "fn min(int): int", "«min» reserved-name: `min` is a keyword, so it cannot name a fn; rename it", ""},
	{payout, "runtime old", "«old» syntax: expected `machine`, `interpreter`, `ledger3` or `numscript`, found `old`", ""},
	{payout, "assume amount > 0", "«amount» unknown-name: unknown name `amount`; did you mean `$amount`?", "assume $amount > 0"},
	{payout, "assume sent(merchant) > 0", "«merchant» unknown-name: unknown name `merchant`; did you mean `@merchant`?", "assume sent(@merchant) > 0"},
	{payout, "assume receved(@world) > 0", "«receved» unknown-name: unknown name `receved`; did you mean `received`?", "assume received(@world) > 0"},
	{payout, "assume $amont > 0", "«$amont» unknown-variable: the script has no variable `$amont`; did you mean `$amount`?", "assume $amount > 0"},
	{payout, "assume $total > 0", "«$total» unknown-variable: the script has no variable `$total`; it has $amount, $id, $n, $owner, $rate", ""},
	{payout, "let k = 1 assume $k > 0", "«$k» unknown-variable: the script has no variable `$k`; did you mean `k`?", "let k = 1 assume k > 0"},
	{payout, "assume fails(missing_fund)", "«missing_fund» unknown-name: `missing_fund` is not a kind of failure (missing_funds, negative_amount, negative_balance, asset_mismatch, bad_allotment, divide_by_zero, invalid_account, missing_meta, no_postings, other); did you mean `missing_funds`?", "assume fails(missing_funds)"},
	{payout, "assume moved(@world) > 0", "«moved(@world)» arity: wrong number of arguments; the form is `moved(from, to, asset?): int`", ""},
	{payout, "fn f(int): bool assume f(1, 2)", "«f(1, 2)» arity: wrong number of arguments; the form is `f(int): bool`", ""},
	{payout, "assume success()", "«success()» arity: write `success` without parentheses", "assume success"},
	{payout, "assume $n + 1", "«$n + 1» type: expected a bool, but `$n + 1` is an int; compare it with something", ""},
	{payout, "assume $owner == 1", "«$owner == 1» type: cannot compare `$owner`, an account, with `1`, an int", ""},
	{payout, "assume 1% / 3 > 0", "«1%» type: expected an int, but `1%` is a portion; round it with `floor` or `ceil`", ""},
	{payout, "assume asset($n) == USD/2", "«$n» type: `asset` needs a monetary variable, which `$n` is not", ""},
	{payout, "assume sent(@users:*) > 0", "«@users:*» type: a pattern can only follow `in`, as in `sum(a in @users:*: delta(a))`", ""},
	{payout, "assume sent(@x:$rate) > 0", "«$rate» type: `$rate` is a portion; only an account, a string or a number can be part of an account", ""},
	{payout, "assume sum(x in ints: x) > 0", "«x in ints» type: a `sum` ranges over `accounts`, `assets` or a pattern, not `ints`", ""},
	{payout, "assume $n * $amount > 0", "«$n * $amount» nonlinear: `*` needs a constant or a portion on one side", ""},
	{payout, "assume portion($n + 1, 3) > 0", "«$n + 1» nonlinear: `portion` needs constants; write `portion(1, 3) * ($n + 1)`", ""},
	{payout, "assume portion(1, 0) > 0", "«0» divisor: `portion` needs a constant denominator other than 0", ""},
	{payout, "assume 1 / $n > 0", "«$n» divisor: `/` needs a positive constant divisor", ""},
	{payout, "let k = 2 - 2 assume $n % k > 0", "«k» divisor: `%` needs a positive constant divisor", ""},
	{payout, "assume 1/3 * $n > 0", "«1/3» warning integer-division: `1 / 3` is 0, because `/` rounds down; did you mean `portion(1, 3)`?", "assume portion(1, 3) * $n > 0"},
	{payout, "assume $id matches \"(a\"", "«\"(a\"» bad-literal: invalid regular expression: missing closing ) in `(a`", ""},
	{payout, "assume USD/2 \\ \"red\" == USD/2", "«\"red\"» bad-literal: a colour is made of at most 16 capital letters, such as \"RED\"", ""},
	{payout, "assume scoped($owner, \"EU\") == $owner", "«\"EU\"» bad-literal: a scope is made of small letters, digits and `_`, such as \"eu\"", ""},
	{payout, "let a = b let b = a + 1", "«a» cycle: `a` is defined in terms of itself: a -> b -> a", ""},
	{payout, "prop p: true let p = 1", "«p» duplicate-name: `p` is already declared", ""},
	{payout, "fn f(int): int assume forall x in ints, y in ints: #![trigger f(x)] x > y", "«f(x)» trigger: this trigger must mention `y`", ""},
	{payout, "assume forall x in ints: #![trigger x + 1] x > 0", "«x + 1» trigger: a trigger must be a call of a fn or a balance, such as `fee(x)` or `before(a)`", ""},
	{payout, "assume forall x in ints: #![block _] x > 0", "«_» trigger: a block is made of calls of fns around `_`, such as `f(g(_))`", ""},
	{payout, "assume forall u in ids: true", "«u» syntax: the name of an id starts with `$`; write `$u`", "assume forall $u in ids: true"},
	{payout, "assume forall $u in accounts: true", "«accounts» syntax: expected `ids`, since the name starts with `$`, found `accounts`", ""},
	{payout, "assume sum($u in ids: 1) > 0", "«$u in ids» type: a `sum` ranges over `accounts`, `assets` or a pattern, not `ids`", ""},
	{payout, "assume forall $u in ids: @users:$u:wallet matches \"a\"", "«$u» " + spelledID, ""},
	{payout, "assume forall $u in ids: has_tx_meta(if success then $u else \"\")", "«$u» " + spelledID, ""},
	{payout, "assume forall $u in ids: USD/2 == $u", "«$u» " + spelledID, ""},
	{payout, "assume forall $u in ids: meta(@users:$u:wallet, \"k\") matches \"a\"", "", ""},
	{payout, "assume if $n > 0 success", "«success» syntax: expected `then`, found `success`", ""},
	{payout, "assume if success then true", "«true» syntax: expected `else` after `true`", ""},
	{payout, "let x = if success then $id else $owner", "«if success then $id else $owner» type: both branches of `if` need one type, but `$id` is a string and `$owner` is an account", ""},
	{payout, "assume (if success then 1 else 1%) / 2 > 0", "«(if success then 1 else 1%)» type: expected an int, but `if success then 1 else 1%` is a portion; round it with `floor` or `ceil`", ""},
	{closed, "assume forall $u in ids: sent(@user:$u:wallet) > 0", "«@user:$u:wallet» unknown-account: the script never names `@user:$u:wallet` (it names @users:$id:wallet, @platform:fees, @merchant); did you mean `@users:$u:wallet`?", "assume forall $u in ids: sent(@users:$u:wallet) > 0"},
	{closed, "assume sent(@platform:fee) > 0", "«@platform:fee» unknown-account: the script never names `@platform:fee` (it names @users:$id:wallet, @platform:fees, @merchant); did you mean `@platform:fees`?", "assume sent(@platform:fees) > 0"},
	{closed, "assume $owner in @user:*:wallet", "«@user:*:wallet» unknown-account: no account that the script names fits `@user:*:wallet` (it names @users:$id:wallet, @platform:fees, @merchant); did you mean `@users:*:wallet`?", "assume $owner in @users:*:wallet"},
	{payout, "assume sent(@user:$id:wallet) > 0", "«@user:$id:wallet» warning likely-typo: the script never names `@user:$id:wallet`; did you mean `@users:$id:wallet`?", "assume sent(@users:$id:wallet) > 0"},
	{closed, "assume sent(@world, USD) > 0", "«USD» unknown-asset: the script never names `USD` (it names USD/2); did you mean `USD/2`?", "assume sent(@world, USD/2) > 0"},
	{exchange, "assume sent(@platform:fee, USD/2) > 0", "«@platform:fee» warning likely-typo: the script never names `@platform:fee`; did you mean `@platform:fees`?", "assume sent(@platform:fees, USD/2) > 0"},
	{exchange, "assume sent($owner) > 0", "«sent($owner)» missing-asset: `sent` needs an asset here, because the script moves USD/2 and EUR/2", "assume sent($owner, USD/2) > 0"},
	{exchange, "let got = sent($owner, EUR/2) assume got + 1 > [USD/2 5]", "«got + 1 > [USD/2 5]» asset-mismatch: this mixes an amount of USD/2 with one of EUR/2", ""},
}

func TestMessagesAndFixes(t *testing.T) {
	for _, c := range messages {
		_, diagnostics := load(c.text, c.env())
		equal(t, c.text, render(diagnostics), c.want)
		fixed := ""
		if len(diagnostics) > 0 && len(diagnostics[0].Fixes) > 0 {
			fixed = diagnostics[0].Span.File.Apply(diagnostics[0].Fixes[0].Edits).Text
			mustLoad(t, fixed, c.env())
		}
		equal(t, c.text, fixed, c.fixed)
	}
}
