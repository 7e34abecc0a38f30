name: shop
knowledge: ../../knowledge/shop
disclosure: Hi, I'm the AI assistant at Tansy & Wren. Ask for a person at any time.
test_data: >-
  Sign in as maya@example.com with the passcode 246810. Try "where is my backpack?", "cancel both orders",
  "exchange the shirt for a blue one, size M", "return the keyboard and the mug" or "how long do refunds take?".
  Returning the espresso machine needs a person's approval, which is the event "approved".
handoff: person
sentences: {taken: "Got it: {values}.", taken_value: "{value}"}

slots:
  email: {type: email, personal: true, ask: "Happy to help. What's the email on your account?"}
  passcode:
    type: pattern
    pattern: '\d{6}'
    secret: true
    ask: And your six-digit passcode?
    why: It shows that the account is yours. I check it once and don't store it.
  order: {type: choice, options: "{list_orders.orders}", take_sole: true, ask: "Which order is it?"}
  orders:
    type: choice
    many: true
    options: "{list_orders.unshipped}"
    take_sole: true
    ask: I can cancel orders that haven't shipped yet. Which shall I cancel?
  open_order: {type: choice, options: "{list_orders.unshipped}", label: order}
  address: {type: address, personal: true, label: delivery address, ask: "Where should {order} go instead?"}
  items: {type: choice, many: true, options: "{list_items.returnable}", take_sole: true, ask: "What would you like to return?"}
  refund_to:
    type: choice
    label: refund method
    options:
      - {value: original, label: original payment method, aliases: [my card, the card, same card, original card, the way I paid]}
      - {value: credit, label: store credit, aliases: [shop credit, voucher]}
    ask: "Should the refund for the {items} go back the way you paid, or to store credit?"
  item: {type: choice, options: "{list_items.exchangeable}", take_sole: true, ask: "Which item would you like to exchange?"}
  version: {type: choice, options: "{item.versions}", ask: "Which {item} would you like instead?"}
  swaps:
    type: list
    of: [item, version]
    max: 10
    label: exchanges
    show: "the {item} for {version}"
    validate: once_each
    ask: "That's {swaps}. Anything else to exchange?"
  money: {type: money, currency: USD}

flows:
  sign_in:
    description: Sign in
    keep: [signed_in, locked]
    knowledge: [help.md]
    states:
      ASK: {collect: [email, passcode], next: CHECK}
      CHECK: {call: check_passcode, on: {ok: WELCOME, wrong: RETRY}}
      RETRY: {say: "That doesn't match {email}.", clear: [passcode], next: ASK, limit: {times: 2, then: LOCKED}}
      WELCOME: {say: "Thanks, {check_passcode.name}.", end: signed_in, expires: 30m}
      LOCKED: {say: "Sorry, I can't sign you in. You can reset your passcode on our website.", end: locked}
    rules:
      - {before: WELCOME, require: [CHECK.ok], source: "help.md#Signing in"}

  status:
    description: Track an order
    examples:
      - where is my order?
      - where is my package?
      - has my order shipped yet?
      - when will my order arrive?
      - what's the status of my order?
      - show me my orders
      - my parcel hasn't arrived
      - where is my jacket?
      - where is the chair I ordered?
      - where are the shoes?
    knowledge: [delivery.md]
    states:
      SIGN_IN: {run: sign_in, on: {signed_in: LIST, locked: STOP}}
      LIST: {call: list_orders, on: {ok: ORDER}}
      ORDER: {collect: [order], next: STATUS}
      STATUS: {branch: "{order.status}", on: {processing: PACKING, shipped: ON_ITS_WAY, delivered: ARRIVED, else: OTHER}}
      PACKING: {say: "We're packing {order}. It's going to {order.ship_to:address}.", end: told}
      ON_ITS_WAY: {say: "Good news: {order} is on its way. The tracking number is {order.tracking}.", end: told}
      ARRIVED: {say: "We delivered {order} {order.days_since_delivery} days ago.", end: told}
      OTHER: {say: "I see that {order} is {order.status}.", end: told}
      STOP: {end: stopped}

  cancel_orders:
    description: Cancel an order
    examples:
      - cancel my order
      - cancel both orders
      - cancel the jacket order
      - I want to cancel some orders
      - I ordered something by mistake
      - please cancel the jacket I ordered
    knowledge: [orders.md]
    states:
      SIGN_IN: {run: sign_in, on: {signed_in: LIST, locked: STOP}}
      LIST: {call: list_orders, on: {ok: ANY}}
      ANY: {branch: "len(list_orders.unshipped) > 0", on: {true: ORDERS, false: NONE}}
      NONE: {say: "You have no order that's waiting to ship, but I can help with a return.", end: nothing}
      ORDERS: {collect: [orders], next: EACH}
      EACH: {run: cancel_one, each: orders, as: open_order, next: DONE}
      DONE: {end: done}
      STOP: {end: stopped}

  cancel_one:
    description: Cancel one order
    knowledge: [orders.md]
    states:
      UNSHIPPED: {branch: "open_order.status == 'processing'", on: {true: CONFIRM, false: TOO_LATE}}
      CONFIRM:
        confirm: "Cancel {open_order} and refund {open_order.total:money} to your {open_order.paid_with}?"
        on: {yes: CANCEL, no: KEPT}
      CANCEL: {call: cancel_order, on: {ok: CANCELLED, too_late: TOO_LATE}}
      CANCELLED: {say: "Done, {open_order} is cancelled.", end: cancelled}
      KEPT: {say: "No problem, I've left {open_order} as it is.", end: kept}
      TOO_LATE: {say: "Sorry, {open_order} can't be cancelled any more.", end: too_late}
    rules:
      - {before: CANCEL, require: [{holds: "open_order.status == 'processing'"}, CONFIRM.yes], source: "orders.md#Cancelling an order"}

  change_address:
    description: Change a delivery address
    examples:
      - change my delivery address
      - I gave the wrong shipping address
      - can you send my order somewhere else?
      - I've moved, please update the address on my order
      - ship it to a different address
    knowledge: [orders.md]
    states:
      SIGN_IN: {run: sign_in, on: {signed_in: LIST, locked: STOP}}
      LIST: {call: list_orders, on: {ok: ORDER}}
      ORDER: {collect: [order], next: UNSHIPPED}
      UNSHIPPED: {branch: "order.status == 'processing'", on: {true: ADDRESS, false: TOO_LATE}}
      ADDRESS: {collect: [address], next: AREA}
      AREA: {call: check_address, on: {served: CONFIRM, abroad: ABROAD}}
      ABROAD: {say: "Sorry, we only deliver within the United States.", clear: [address], next: ADDRESS}
      CONFIRM: {confirm: "Send {order} to {address}?", on: {yes: CHANGE, no: KEPT}}
      CHANGE: {call: redirect_order, on: {ok: DONE, too_late: TOO_LATE}}
      DONE: {say: "Done, it's now going to {address}.", end: changed}
      TOO_LATE: {say: "Sorry, I can only change the address while we're still packing, and {order} is past that.", end: too_late}
      KEPT: {say: "No problem, the address stays as it was.", end: kept}
      STOP: {end: stopped}
    rules:
      - {before: CHANGE, require: [{holds: "order.status == 'processing'"}, CONFIRM.yes], source: "orders.md#Changing the delivery address"}
      - {before: CHANGE, require: [AREA.served], source: "delivery.md#Where we deliver"}

  # What returns and exchanges have in common.
  delivered_order:
    description: Find a delivered order
    states:
      SIGN_IN: {run: sign_in, on: {signed_in: LIST, locked: STOP}}
      LIST: {call: list_orders, on: {ok: ORDER}}
      ORDER: {collect: [order], next: DELIVERED}
      DELIVERED: {branch: "order.status == 'delivered'", on: {true: RECENT, false: NOT_YET}}
      RECENT: {branch: "order.days_since_delivery < 31", on: {true: ITEMS, false: TOO_OLD}}
      ITEMS: {call: list_items, on: {ok: FOUND, none: NOTHING_LEFT}}
      FOUND: {say: "I've found {order}.", end: found}
      NOT_YET: {say: "Sorry, I can only take back what has been delivered, and {order} hasn't been.", end: refused}
      TOO_OLD:
        say: "Sorry, {order} arrived {order.days_since_delivery} days ago, and we take things back for 30 days."
        end: refused
      NOTHING_LEFT: {say: "Everything in {order} is already on its way back.", end: refused}
      STOP: {end: refused}

  return_items:
    description: Return items for a refund
    examples:
      - I want to return something
      - I'd like a refund
      - return the jacket
      - I want to send these back
      - I want my money back
      - just return it instead
      - my toaster is broken
      - the vase arrived damaged
    knowledge: [returns.md]
    states:
      ORDER: {run: delivered_order, on: {found: ITEMS, refused: STOP}}
      ITEMS: {collect: [items, refund_to], next: QUOTE}
      QUOTE: {call: quote_return, on: {ok: CONFIRM}}
      CONFIRM:
        confirm: "Return the {items}, for {quote_return.total:money} to your {refund_to}?"
        on: {yes: LARGE, no: KEPT}
      LARGE: {branch: "quote_return.total > 300", on: {true: APPROVAL, false: REFUND}}
      APPROVAL:
        say: A colleague checks every refund over $300. I've asked them, and I'll tell you here as soon as they answer.
        wait: forever
        on: {approved: REFUND, rejected: REJECTED}
      REFUND: {call: start_return, on: {ok: DONE, taken: TAKEN}}
      DONE:
        say: "All set. Your return is {start_return.reference}, and the prepaid label is in your account. We'll refund you when the parcel reaches us."
        end: returned
      REJECTED: {say: "Sorry, my colleague couldn't approve that refund.", end: rejected}
      TAKEN: {say: "Some of that is already on its way back, so I've changed nothing.", end: stopped}
      KEPT: {say: "No problem, nothing is being returned.", end: kept}
      STOP: {end: stopped}
    rules:
      - before: REFUND
        require: [{holds: "order.status == 'delivered'"}, {holds: "order.days_since_delivery < 31"}, CONFIRM.yes]
        source: "returns.md#Returning items"
      - {before: REFUND, require: [{holds: "refund_to in ['original', 'credit']"}], source: "returns.md#Where a refund goes"}
      - {before: REFUND, when: "quote_return.total > 300", require: [APPROVAL.approved], source: "returns.md#Large refunds"}

  exchange_items:
    description: Exchange items
    examples:
      - I want to exchange something
      - swap it for another size
      - can I get this in a different color?
      - exchange the jacket for a green one
      - it doesn't fit, I need a bigger size
      - just exchange it instead
    knowledge: [returns.md]
    states:
      ORDER: {run: delivered_order, on: {found: ANY, refused: STOP}}
      ANY: {branch: "len(list_items.exchangeable) > 0", on: {true: SWAPS, false: NONE}}
      NONE: {say: "Nothing in {order} comes in another version, but I can help with a return.", end: stopped}
      SWAPS: {collect: [swaps], next: STOCK}
      STOCK: {call: check_stock, on: {in_stock: CONFIRM, sold_out: SOLD_OUT}}
      CONFIRM: {confirm: "Shall I exchange {swaps} in {order}? It's free.", on: {yes: EXCHANGE, no: KEPT}}
      EXCHANGE: {call: start_exchange, on: {ok: DONE, sold_out: SOLD_OUT, taken: TAKEN}}
      DONE:
        say: "All set. Your exchange is {start_exchange.reference}, and the prepaid label is in your account."
        end: exchanged
      SOLD_OUT: {say: "Sorry, one of those has just sold out, so I've changed nothing.", end: stopped}
      TAKEN: {say: "Some of that is already on its way back, so I've changed nothing.", end: stopped}
      KEPT: {say: "No problem, nothing is being exchanged.", end: kept}
      STOP: {end: stopped}
    rules:
      - before: EXCHANGE
        require: [{holds: "order.status == 'delivered'"}, {holds: "order.days_since_delivery < 31"}, STOCK.in_stock, CONFIRM.yes]
        source: "returns.md#Exchanging items"

  person:
    description: Reach our team
    knowledge: [help.md]
    states:
      HOURS: {call: check_desk, on: {open: PASS_ON, closed: AWAY}}
      AWAY: {say: "Our team is away until 8 AM Eastern, so their answer will come then.", next: PASS_ON}
      PASS_ON: {say: "I'm passing this conversation to a colleague, who will reply here.", handoff: true}

rules:
  - {before: list_orders, require: [sign_in.signed_in], source: "help.md#Signing in"}
  - {before: list_items, require: [sign_in.signed_in], source: "help.md#Signing in"}
  - {before: cancel_order, require: [sign_in.signed_in], source: "help.md#Signing in"}
  - {before: redirect_order, require: [sign_in.signed_in], source: "help.md#Signing in"}
  - {before: start_return, require: [sign_in.signed_in], source: "help.md#Signing in"}
  - {before: start_exchange, require: [sign_in.signed_in], source: "help.md#Signing in"}
