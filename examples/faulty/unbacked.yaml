# BONUS hands out tokens that no deposit backs.
chart:
  world: {}
  reserve: {}
  issuer: {}
  holders:
    $holder: {}

transactions:
  MINT:
    description: A deposit buys as many tokens.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
        number $cents
      }
      send [USD/2 $cents] (
        source = @world
        destination = @reserve
      )
      send [USDX/2 $cents] (
        source = @issuer allowing unbounded overdraft
        destination = @holders:$holder
      )
      set_tx_meta("event", "mint")

  BONUS:
    description: A holder with ten dollars of tokens gets one more.
    runtime: experimental-interpreter
    script: |
      #![feature("experimental-account-interpolation")]
      vars {
        account $holder
      }
      // Moving them in place fails unless they are there.
      send [USDX/2 1000] (
        source = @holders:$holder
        destination = @holders:$holder
      )
      send [USDX/2 100] (
        source = @issuer allowing unbounded overdraft
        destination = @holders:$holder
      )
      set_tx_meta("event", "bonus")
