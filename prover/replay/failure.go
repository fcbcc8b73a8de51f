package replay

import "github.com/formancehq/numscript"

// failureOf sorts the errors of the interpreter and of the VM into kinds.
func failureOf(err error) *Failure {
	kind := "other"
	switch err.(type) { //nolint:errorlint // The runtimes return these by value, unwrapped.
	case numscript.MissingFundsErr, numscript.VmMissingFundsError:
		kind = "missing_funds"
	case numscript.NegativeAmountErr, numscript.VmNegativeAmountError:
		kind = "negative_amount"
	case numscript.NegativeBalanceError, numscript.VmNegativeBalanceError:
		kind = "negative_balance"
	case numscript.MismatchedCurrencyError, numscript.VmAssetMismatchError:
		kind = "asset_mismatch"
	case numscript.InvalidAllotmentSum, numscript.NegativePortion, numscript.InvalidRemainingAllotment,
		numscript.VmInvalidAllotmentSum, numscript.VmNegativePortionError:
		kind = "bad_allotment"
	case numscript.DivideByZero, numscript.VmDivideByZeroError:
		kind = "divide_by_zero"
	case numscript.InvalidAccountName, numscript.VmInvalidAccountName:
		kind = "invalid_account"
	case numscript.MetadataNotFound, numscript.VmMetadataNotFoundError:
		kind = "missing_meta"
	}
	return &Failure{Kind: kind, Message: err.Error()}
}
