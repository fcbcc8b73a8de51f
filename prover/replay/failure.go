package replay

import (
	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/props"
)

// failureOf sorts the errors of the interpreter and of the VM into kinds.
func failureOf(err error) *Failure {
	kind := props.OtherFailure
	switch err.(type) { //nolint:errorlint // The runtimes return these by value, unwrapped.
	case numscript.MissingFundsErr, numscript.VmMissingFundsError:
		kind = props.MissingFunds
	case numscript.NegativeAmountErr, numscript.VmNegativeAmountError:
		kind = props.NegativeAmount
	case numscript.NegativeBalanceError, numscript.VmNegativeBalanceError:
		kind = props.NegativeBalance
	case numscript.MismatchedCurrencyError, numscript.VmAssetMismatchError:
		kind = props.AssetMismatch
	case numscript.InvalidAllotmentSum, numscript.NegativePortion, numscript.InvalidRemainingAllotment,
		numscript.VmInvalidAllotmentSum, numscript.VmNegativePortionError:
		kind = props.BadAllotment
	case numscript.DivideByZero, numscript.VmDivideByZeroError:
		kind = props.DivideByZero
	case numscript.InvalidAccountName, numscript.VmInvalidAccountName:
		kind = props.InvalidAccount
	case numscript.MetadataNotFound, numscript.VmMetadataNotFoundError:
		kind = props.MissingMeta
	}
	return &Failure{Kind: kind, Message: err.Error()}
}
