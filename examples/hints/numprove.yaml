# These scripts build amounts from numbers, which the machine cannot.
runtime: [interpreter, ledger3]
