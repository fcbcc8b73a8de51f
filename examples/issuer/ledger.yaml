# A token, USDX, that is backed one for one by dollars held at several banks.
# @issuer's balance is minus the number of tokens that exist.
chart:
  world: {}
  issuer: {}
  reserves:
    $bank: {}
  holders:
    $holder:
      main: {}
      frozen: {}
      redeeming: {}
  company:
    fees: {}
    interest: {}

transactions:
  MINT:
    description: Dollars arrive at a bank, and their sender gets as many tokens.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-mid-script-function-call", "experimental-get-amount-function", "experimental-account-interpolation")]
      vars {
        account $bank
        account $holder
        monetary $deposit
        monetary $minted = [USDX/2 get_amount($deposit)]
      }
      send $deposit (
        source = @world
        destination = @reserves:$bank
      )
      send $minted (
        source = @issuer allowing unbounded overdraft
        destination = @holders:$holder:main
      )
      set_tx_meta("event", "mint")

  TRANSFER:
    description: One holder pays another.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
        account $payee
        monetary $amount
      }
      send $amount (
        source = @holders:$holder:main
        destination = @holders:$payee:main
      )
      set_tx_meta("event", "transfer")

  PAY_MERCHANT:
    description: A holder pays a merchant, who bears a fee of 0.5%.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
        account $payee
        monetary $amount
      }
      send $amount (
        source = @holders:$holder:main
        destination = {
          99.5% to @holders:$payee:main
          remaining to @company:fees
        }
      )
      set_tx_meta("event", "pay_merchant")

  REWARD:
    description: A holder gets a reward, paid out of collected fees.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
        monetary $amount
      }
      send $amount (
        source = @company:fees
        destination = @holders:$holder:main
      )
      set_tx_meta("event", "reward")

  REQUEST_REDEMPTION:
    description: A holder hands tokens in.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
        monetary $amount
      }
      send $amount (
        source = @holders:$holder:main
        destination = @holders:$holder:redeeming
      )
      set_tx_meta("event", "request_redemption")

  CANCEL_REDEMPTION:
    description: A holder takes a request back.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
        monetary $amount
      }
      send $amount (
        source = @holders:$holder:redeeming
        destination = @holders:$holder:main
      )
      set_tx_meta("event", "cancel_redemption")

  REDEEM:
    description: The tokens are burned, and as many dollars leave a bank.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-mid-script-function-call", "experimental-get-amount-function", "experimental-account-interpolation")]
      vars {
        account $bank
        account $holder
        monetary $amount
        monetary $wired = [USD/2 get_amount($amount)]
      }
      send $amount (
        source = @holders:$holder:redeeming
        destination = @issuer
      )
      send $wired (
        source = @reserves:$bank
        destination = @world
      )
      set_tx_meta("event", "redeem")

  FREEZE:
    description: All of a holder's tokens are frozen, those handed in too.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
      }
      send [USDX/2 *] (
        source = {
          @holders:$holder:main
          @holders:$holder:redeeming
        }
        destination = @holders:$holder:frozen
      )
      set_tx_meta("event", "freeze")

  UNFREEZE:
    description: A freeze is lifted.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
      }
      send [USDX/2 *] (
        source = @holders:$holder:frozen
        destination = @holders:$holder:main
      )
      set_tx_meta("event", "unfreeze")

  REBALANCE:
    description: Reserves move from one bank to another.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $bank
        account $other_bank
        monetary $amount
      }
      send $amount (
        source = @reserves:$bank
        destination = @reserves:$other_bank
      )
      set_tx_meta("event", "rebalance")

  BOOK_INTEREST:
    description: Interest on the reserves belongs to the company, and backs no token.
    runtime: experimental-interpreter
    script: |
      vars {
        monetary $amount
      }
      send $amount (
        source = @world
        destination = @company:interest
      )
      set_tx_meta("event", "book_interest")
