# A marketplace. Money enters and leaves through a payment service provider (PSP),
# and waits in the order's escrow until the goods arrive.
chart:
  psp:
    clearing: {}
  buyers:
    $buyer:
      wallet: {}
  sellers:
    $seller:
      available: {}
      payout: {}
  orders:
    $order:
      .pattern: "^[0-9]+$"
      escrow: {}
      disputed: {}
  platform:
    fees: {}
    promotions: {}

transactions:
  TOP_UP:
    description: A buyer adds money to their wallet.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $buyer
        monetary $amount
      }
      send $amount (
        source = @psp:clearing allowing unbounded overdraft
        destination = @buyers:$buyer:wallet
      )
      set_tx_meta("event", "top_up")

  WITHDRAW:
    description: A buyer takes money back out.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $buyer
        monetary $amount
      }
      send $amount (
        source = @buyers:$buyer:wallet
        destination = @psp:clearing
      )
      set_tx_meta("event", "withdraw")

  CAPTURE:
    description: A buyer pays for an order, from their wallet first and by card for the rest.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $buyer
        account $order
        monetary $amount
      }
      send $amount (
        source = {
          @buyers:$buyer:wallet
          @psp:clearing allowing unbounded overdraft
        }
        destination = @orders:$order:escrow
      )
      set_tx_meta("event", "capture")

  FUND_PROMOTIONS:
    description: The platform sets fees aside for cashback.
    runtime: experimental-interpreter
    script: |
      vars {
        monetary $amount
      }
      send $amount (
        source = @platform:fees
        destination = @platform:promotions
      )
      set_tx_meta("event", "fund_promotions")

  CASHBACK:
    description: A buyer gets a reward out of the promotions budget.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $buyer
        monetary $amount
      }
      send $amount (
        source = @platform:promotions
        destination = @buyers:$buyer:wallet
      )
      set_tx_meta("event", "cashback")

  CANCEL:
    description: An order is cancelled before delivery.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $buyer
        account $order
        asset $currency
      }
      send [$currency *] (
        source = @orders:$order:escrow
        destination = @buyers:$buyer:wallet
      )
      set_tx_meta("event", "cancel")

  RELEASE:
    description: The goods arrived. The seller is paid, less 10% commission.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $order
        account $seller
        asset $currency
      }
      send [$currency *] (
        source = @orders:$order:escrow
        destination = {
          90% to @sellers:$seller:available
          remaining to @platform:fees
        }
      )
      set_tx_meta("event", "release")

  REFUND:
    description: A seller refunds a released order. The money passes through its escrow, for the order's statement.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $buyer
        account $order
        account $seller
        monetary $amount
      }
      send $amount (
        source = @sellers:$seller:available
        destination = @orders:$order:escrow
      )
      send $amount (
        source = @orders:$order:escrow
        destination = @buyers:$buyer:wallet
      )
      set_tx_meta("event", "refund")

  OPEN_DISPUTE:
    description: Part of an escrow is frozen while a claim is judged.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $order
        monetary $amount
      }
      send $amount (
        source = @orders:$order:escrow
        destination = @orders:$order:disputed
      )
      set_tx_meta("event", "open_dispute")

  RESOLVE_DISPUTE:
    description: The buyer gets what was awarded, and the rest goes back to escrow.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-get-asset-function", "experimental-account-interpolation")]
      vars {
        account $buyer
        account $order
        monetary $award
        asset $disputed_asset = get_asset($award)
      }
      send [$disputed_asset *] (
        source = @orders:$order:disputed
        destination = {
          max $award to @buyers:$buyer:wallet
          remaining to @orders:$order:escrow
        }
      )
      set_tx_meta("event", "resolve_dispute")

  START_PAYOUT:
    description: A seller asks for a bank transfer.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $seller
        monetary $amount
      }
      send $amount (
        source = @sellers:$seller:available
        destination = @sellers:$seller:payout
      )
      set_tx_meta("event", "start_payout")

  SETTLE_PAYOUT:
    description: The bank confirms the transfer.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $seller
        monetary $amount
      }
      send $amount (
        source = @sellers:$seller:payout
        destination = @psp:clearing
      )
      set_tx_meta("event", "settle_payout")

  RETURN_PAYOUT:
    description: The bank rejects the transfer.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $seller
        monetary $amount
      }
      send $amount (
        source = @sellers:$seller:payout
        destination = @sellers:$seller:available
      )
      set_tx_meta("event", "return_payout")
