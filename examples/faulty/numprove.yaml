# Some of these scripts take any account, so they would otherwise join the schema's ledger.
ledgers:
  unbacked: unbacked.yaml
  scripts: "*.num"
