export const transfer = `vars {
  account $from
  account $to
  monetary $amount
}

send $amount (
  source = $from
  destination = $to
)
`;

/** Holds for `transfer`. */
export const balanced = "prop balanced: delta($from) + delta($to) == 0\n";

/** Fails for `transfer` when both accounts are the same. */
export const debited = "prop debited: success => delta($from) == -$amount\n";
