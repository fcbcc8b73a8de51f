// The money movements of a wallet service. One of them has a fault, which `numprove audit` finds.
import { post } from "./ledger";

const TOP_UP = `
  #![feature("experimental-account-interpolation")]
  vars {
    account $user
    number $cents
  }
  send [EUR/2 $cents] (
    source = @bank allowing unbounded overdraft
    destination = @users:$user:wallet
  )
`;

const PAY = `
  #![feature("experimental-account-interpolation")]
  vars {
    account $user
    account $merchant
    number $cents
  }
  send [EUR/2 $cents] (
    source = @users:$user:wallet
    destination = {
      2% to @platform:fees
      remaining to @merchants:$merchant:payable
    }
  )
`;

const PAYOUT = `
  #![feature("experimental-account-interpolation")]
  vars {
    account $merchant
    number $cents
  }
  send [EUR/2 $cents] (
    source = @merchants:$merchant:payable
    destination = @bank
  )
`;

// The merchant's bank has sent a payout back.
const PAYOUT_RETURNED = `
  #![feature("experimental-account-interpolation")]
  vars {
    account $merchant
    number $cents
  }
  send [EUR/2 $cents] (
    source = @merchants:$merchant:payable
    destination = @bank
  )
`;

export const topUp = (user: string, cents: number) => post(TOP_UP, { user, cents });

export const pay = (user: string, merchant: string, cents: number) => post(PAY, { user, merchant, cents });

export const payOut = (merchant: string, cents: number) => post(PAYOUT, { merchant, cents });

export const returnPayout = (merchant: string, cents: number) => post(PAYOUT_RETURNED, { merchant, cents });

export function sweepFees(cents: number) {
  return post(`
    send [EUR/2 ${cents}] (
      source = @platform:fees
      destination = @bank
    )
  `);
}
