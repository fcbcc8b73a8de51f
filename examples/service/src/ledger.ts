/** Runs a script on the ledger, and gives the id of its transaction. */
export async function post(plain: string, values: Record<string, string | number> = {}): Promise<number> {
  const vars = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
  const response = await fetch(`${process.env.LEDGER_URL}/v2/wallets/transactions`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ script: { plain, vars } }),
  });
  if (!response.ok) {
    throw new Error(`the ledger refused the transaction: ${await response.text()}`);
  }
  const { data } = (await response.json()) as { data: { id: number } };
  return data.id;
}
