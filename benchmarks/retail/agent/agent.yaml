# The shop's policy is not in this repository: building.py adds it as the manual.
name: retail
memory: false
handoff: person

slots:
  email: {type: email, personal: true, ask: "To find your account, what is your email? Your full name and zip code will also do."}
  first_name: {type: name, ask: "What is your first name?"}
  last_name: {type: name, ask: "What is your last name?"}
  zip:
    type: pattern
    pattern: '\d{5}'
    label: zip code
    description: The zip code that is on the account now, not that of a new address
    ask: "What is the zip code on your account?"
  customer: {type: text}
  order:
    type: choice
    options: "{list_orders.orders}"
    description: The order, by its number or by what is in it, its status or where it goes
    ask: "Which order is it?"
  orders:
    type: choice
    many: true
    options: "{list_orders.orders}"
    description: One or more orders, by number or by what is in them, their status or where they go
    ask: "Which order is it? You can name several."
  reason:
    type: choice
    options:
      - {value: no longer needed, aliases: [don't need it, don't want it, changed my mind]}
      - {value: ordered by mistake, aliases: [by accident, a mistake]}
    ask: "Why are you cancelling {order.number}? I can accept two reasons."
  returned:
    type: choice
    many: true
    options: "{order.items}"
    label: items to return
    description: Every item of this order that goes back for a refund
    ask: "Which items are you sending back? Name them all, as an order gets only one return or exchange."
  item:
    type: choice
    options: "{list_versions.items}"
    take_sole: true
    description: The item that is in the order now
    ask: "Which item should be replaced?"
  variant:
    type: choice
    options: "{item.in_stock}"
    label: new version
    description: The version that replaces the item. What the customer does not ask to change stays as it is.
    ask: "Which version would you like in place of the {item}? These are in stock."
  changes:
    type: list
    of: [item, variant]
    max: 10
    label: replacements
    validate: each_item_once
    show: "{item} to [{variant}]"
    ask: "Is there another item to replace in this order? It can't be added later."
  payment:
    type: choice
    options: "{get_profile.payment_methods}"
    label: payment method
    description: The method that is charged or refunded. The original one is the order's paid_with.
    ask: "Which payment method should I use? The order was paid with your {order.paid_with_label}."
  address:
    type: address
    validate: shippable
    label: new address
    description: A new address that the customer spells out
    ask: "What is the new address? You can also point me to your default address, or that of an order."
  known_address:
    type: choice
    options: "{list_addresses.addresses}"
    label: address on file
    description: The new address, where the customer points to their default one or that of another order
    ask: "Which of the addresses on file should I use?"
  destination: {type: address}
  product:
    type: choice
    options: "{list_products.products}"
    ask: "Which product?"

rules:
  # Nothing is read or written for a stranger.
  - {before: get_profile, require: [verify.verified]}
  - {before: list_orders, require: [verify.verified]}
  - {before: list_addresses, require: [verify.verified]}
  - {before: get_product, require: [verify.verified]}

  - before: cancel_order
    require:
      - verify.verified
      - cancel_one.CONFIRM.yes
      - holds: "order.owner == customer and order.status == 'pending'"
      - holds: "reason in ['no longer needed', 'ordered by mistake']"

  - before: change_order_address
    require:
      - verify.verified
      - redirect_one.CONFIRM.yes
      - holds: "order.owner == customer and order.status == 'pending'"

  - before: change_payment
    require:
      - verify.verified
      - change_order_payment.CONFIRM.yes
      - holds: "order.owner == customer and order.status == 'pending'"
      - holds: "payment != order.paid_with"
  - before: change_payment
    when: "payment.kind == 'gift card'"
    require: [{holds: "payment.balance >= order.total"}]

  - before: change_items
    require:
      - verify.verified
      - change_pending.CONFIRM.yes
      - holds: "order.owner == customer and order.status == 'pending'"
      - holds: &versions "quote.all_in_stock and quote.all_same_product and quote.all_different"
  - before: change_items
    when: "payment.kind == 'gift card'"
    require: [{holds: "payment.balance >= quote.difference"}]

  - before: exchange_items
    require:
      - verify.verified
      - exchange_delivered.CONFIRM.yes
      - holds: "order.owner == customer and order.status == 'delivered'"
      - holds: *versions
  - before: exchange_items
    when: "payment.kind == 'gift card'"
    require: [{holds: "payment.balance >= quote.difference"}]

  - before: return_items
    require:
      - verify.verified
      - return.CONFIRM.yes
      - holds: "order.owner == customer and order.status == 'delivered'"
      - holds: "payment == order.paid_with or payment.kind == 'gift card'"

  - {before: change_default_address, require: [verify.verified, change_account_address.CONFIRM.yes]}

flows:
  verify:
    keep: [verified]
    states:
      WHO:
        collect: {email: [email], name: [first_name, last_name, zip]}
        on: {email: BY_EMAIL, name: BY_NAME, unable: FAILED}
      BY_EMAIL: {call: find_by_email, on: {found: EMAIL_FOUND, missing: NO_EMAIL}}
      BY_NAME: {call: find_by_name, on: {found: NAME_FOUND, missing: NO_NAME}}
      NO_EMAIL: {say: No account has that email., clear: [email], next: WHO}
      NO_NAME: {say: No account has that name with that zip code., clear: [first_name, last_name, zip], next: WHO}
      EMAIL_FOUND: {set: {customer: "{find_by_email.customer}"}, next: FOUND}
      NAME_FOUND: {set: {customer: "{find_by_name.customer}"}, next: FOUND}
      FOUND: {say: "Thank you, I have found your account.", end: verified}
      FAILED: {say: "I can't help with an account until I have found it by email, or by name and zip code.", end: failed}

  load_account:
    states:
      AUTH: {run: verify, on: {verified: PROFILE, failed: NONE}}
      PROFILE: {call: get_profile, on: {ok: LIST}}
      LIST: {call: list_orders, on: {ok: ANY}}
      ANY: {branch: "len(list_orders.orders) > 0", on: {true: LOADED, false: EMPTY}}
      EMPTY: {say: Your account has no orders., next: NONE}
      LOADED: {end: loaded}
      NONE: {end: none}

  pick_order:
    states:
      LOAD: {run: load_account, on: {loaded: ASK, none: NONE}}
      ASK: {collect: [order], next: PICKED, on: {unable: HELP}}
      HELP: {say: &help "You don't need the number: an item in it is enough.", next: ASK}
      PICKED: {end: picked}
      NONE: {end: none}

  pick_orders:
    states:
      LOAD: {run: load_account, on: {loaded: ASK, none: NONE}}
      ASK: {collect: [orders], next: PICKED, on: {unable: HELP}}
      HELP: {say: *help, next: ASK}
      PICKED: {end: picked}
      NONE: {end: none}

  pick_address:
    states:
      LIST: {call: list_addresses, on: {ok: ASK}}
      ASK:
        collect: {typed: [address], known: [known_address]}
        on: {typed: TYPED, known: KNOWN, unable: NONE}
      TYPED: {set: {destination: "{address}"}, next: PICKED}
      KNOWN: {set: {destination: "{known_address.address}"}, next: PICKED}
      PICKED: {end: picked}
      NONE: {end: none}

  pick_changes:
    states:
      VERSIONS: {call: list_versions, on: {ok: ASK}}
      ASK: {collect: [changes], next: QUOTE, on: {unable: NONE}}
      QUOTE: {call: quote, on: {ok: ALLOWED}}
      ALLOWED: {branch: *versions, on: {true: TELL, false: REFUSED}}
      REFUSED: {say: "Each new item has to be another version of the same product, and in stock.", next: NONE}
      TELL: {say: "{quote.in_words}", next: PAYMENT}
      PAYMENT: {collect: [payment], next: COVERED, on: {unable: NONE}}
      COVERED:
        branch: "payment.kind != 'gift card' or payment.balance >= quote.difference"
        on: {true: PICKED, false: SHORT}
      SHORT: {say: "Your {payment} doesn't cover that. You can pay another way, or pick cheaper versions.", clear: [payment], next: PAYMENT}
      PICKED: {end: picked}
      NONE: {end: none}

  show_orders:
    description: Look up your orders, their totals and tracking numbers
    examples:
      - show me my orders
      - where is my order?
      - what is my tracking number?
      - what was the total of my order?
      - what was in my last order?
      - which address is my order going to?
    states:
      LOAD: {run: load_account, on: {loaded: TELL, none: STOP}}
      TELL: {say: "These are your orders.\n{list_orders.in_words}", end: shown}
      STOP: {end: stopped}

  show_profile:
    description: Look up your profile, with its address, payment methods and gift card balance
    examples:
      - what is my gift card balance?
      - which payment methods do I have?
      - what address do you have for me?
      - show my profile
      - I'd like to sign in to my account
    states:
      AUTH: {run: verify, on: {verified: PROFILE, failed: STOP}}
      PROFILE: {call: get_profile, on: {ok: TELL}}
      TELL: {say: "{get_profile.in_words}", end: shown}
      STOP: {end: stopped}

  show_product:
    description: Look up a product's versions, prices and stock
    examples:
      - how many options are there for this product?
      - which versions do you have in stock?
      - what is the cheapest one you sell?
      - how much does this product cost?
      - tell me about a product
    states:
      AUTH: {run: verify, on: {verified: LIST, failed: STOP}}
      LIST: {call: list_products, on: {ok: GET}}
      GET: {collect: [product], call: get_product, on: {ok: TELL, unable: STOP}}
      TELL:
        say: "{product}: {get_product.in_stock_count} of its {get_product.version_count} versions are in stock.\n{get_product.in_words}"
        end: shown
      STOP: {end: stopped}

  cancel:
    description: Cancel whole orders that are still pending
    examples:
      - I want to cancel an order
      - cancel my order
      - please cancel all my pending orders
      - I ordered this by mistake
      - call off the order that hasn't shipped
    states:
      PICK: {run: pick_orders, on: {picked: EACH, none: DONE}}
      EACH: {run: cancel_one, each: orders, as: order, next: DONE}
      DONE: {end: done}

  cancel_one:
    states:
      STATUS: {branch: &pending "order.owner == customer and order.status == 'pending'", on: {true: REASON, false: LATE}}
      LATE: {say: "I can't cancel {order.number}: its status is {order.status}, and it has to be pending with its items unchanged.", end: refused}
      REASON: {collect: [reason], next: CONFIRM, on: {unable: STOP}}
      CONFIRM:
        confirm: "Cancel all of {order}, as {reason}? {order.total_in_words} would go back to your {order.paid_with_label}."
        on: {yes: WRITE, no: STOP}
      WRITE: {call: cancel_order, on: {ok: DONE, refused: REFUSED}}
      DONE: {say: "{order.number} is cancelled. {cancel_order.in_words}", end: done}
      REFUSED: {say: "That didn't go through. {cancel_order.why}", end: refused}
      STOP: {say: &left "I've left that as it is.", end: stopped}

  change_shipping_address:
    description: Change the shipping address of pending orders
    examples:
      - I want to change the shipping address of an order
      - send my order to a different address
      - my order is going to the wrong place
      - ship it to the address on my other order
      - update the delivery address on all my pending orders
    states:
      PICK: {run: pick_orders, on: {picked: WHERE, none: DONE}}
      WHERE: {run: pick_address, on: {picked: EACH, none: STOP}}
      EACH: {run: redirect_one, each: orders, as: order, next: DONE}
      DONE: {end: done}
      STOP: {say: *left, end: stopped}

  redirect_one:
    states:
      STATUS: {branch: *pending, on: {true: CONFIRM, false: LATE}}
      LATE: &unchangeable
        say: "I can't change {order.number}: its status is {order.status}, and it has to be pending with its items unchanged."
        end: refused
      CONFIRM: {confirm: "Send {order} to {destination}, in place of {order.ships_to}?", on: {yes: WRITE, no: STOP}}
      WRITE: {call: change_order_address, on: {ok: DONE, refused: REFUSED}}
      DONE: {say: "{order.number} will go to {destination}.", end: done}
      REFUSED: {say: "That didn't go through. {change_order_address.why}", end: refused}
      STOP: {say: *left, end: stopped}

  change_order_payment:
    description: Change how a pending order is paid
    examples:
      - I want to change the payment method of an order
      - pay for my order with a different card
      - put my order on my gift card instead
      - switch the payment to PayPal
      - I used the wrong card
      - can I pay a different way?
    states:
      PICK: {run: pick_order, on: {picked: STATUS, none: NONE}}
      STATUS: {branch: *pending, on: {true: PAYMENT, false: LATE}}
      LATE: *unchangeable
      PAYMENT: {collect: [payment], next: DIFFERENT, on: {unable: STOP}}
      DIFFERENT: {branch: "payment != order.paid_with", on: {true: COVERED, false: SAME}}
      SAME: {say: The order is already paid that way., clear: [payment], next: PAYMENT}
      COVERED:
        branch: "payment.kind != 'gift card' or payment.balance >= order.total"
        on: {true: CONFIRM, false: SHORT}
      SHORT: {say: "Your {payment} doesn't cover {order.total_in_words}, and I can't split a payment.", clear: [payment], next: PAYMENT}
      CONFIRM:
        confirm: "Charge {order.total_in_words} for {order} to your {payment}, and refund your {order.paid_with_label}?"
        on: {yes: WRITE, no: STOP}
      WRITE: {call: change_payment, on: {ok: DONE, refused: REFUSED}}
      DONE: {say: "The payment is changed. {change_payment.in_words}", end: done}
      REFUSED: {say: "That didn't go through. {change_payment.why}", end: refused}
      STOP: {say: *left, end: stopped}
      NONE: {end: stopped}

  change_order_items:
    description: Change items of a pending order to other versions, after any change to its address or payment
    examples:
      - I want to modify the items in a pending order
      - change an item in my order before it ships
      - I picked the wrong size in the order I just placed
      - switch the item in my pending order to another colour
      - upgrade something that hasn't shipped yet
    states:
      PICK: {run: pick_order, on: {picked: STATUS, none: NONE}}
      STATUS: {branch: *pending, on: {true: CHANGES, false: ARRIVED}}
      # Customers say "change" and "exchange" for either, so the order's status decides.
      ARRIVED: {branch: &delivered "order.owner == customer and order.status == 'delivered'", on: {true: INSTEAD, false: LATE}}
      INSTEAD: {say: "{order.number} has been delivered, so this is an exchange.", run: exchange_delivered, on: {done: NONE, refused: NONE, stopped: NONE}}
      LATE: *unchangeable
      CHANGES: {run: change_pending, on: {done: NONE, refused: NONE, stopped: NONE}}
      NONE: {end: done}

  change_pending:
    states:
      CHANGES: {run: pick_changes, on: {picked: CONFIRM, none: STOP}}
      CONFIRM:
        confirm: >-
          In {order.number}, change {changes}, using your {payment}? {quote.in_words}
          Afterwards the order is locked, so say yes only if these are all the items,
          and its address ({order.ships_to}) and payment need no change.
        on: {yes: WRITE, no: STOP}
      WRITE: {call: change_items, on: {ok: DONE, refused: REFUSED}}
      DONE: {say: "The items of {order.number} are changed. {change_items.in_words}", end: done}
      REFUSED: {say: "That didn't go through. {change_items.why}", end: refused}
      STOP: {say: *left, end: stopped}

  exchange:
    description: Exchange items of a delivered order for other versions
    examples:
      - I want to exchange an item
      - exchange items from a delivered order
      - swap what I received for a different size
      - it arrived and I'd like another colour instead
      - can I trade this for a different model?
    states:
      PICK: {run: pick_order, on: {picked: STATUS, none: NONE}}
      STATUS: {branch: *delivered, on: {true: CHANGES, false: WAITING}}
      WAITING: {branch: *pending, on: {true: INSTEAD, false: EARLY}}
      INSTEAD: {say: "{order.number} hasn't shipped, so I can change its items directly.", run: change_pending, on: {done: NONE, refused: NONE, stopped: NONE}}
      EARLY: {say: "I can't exchange from {order.number}: its status is {order.status}, and it has to be delivered, with no return or exchange yet.", end: refused}
      CHANGES: {run: exchange_delivered, on: {done: NONE, refused: NONE, stopped: NONE}}
      NONE: {end: done}

  exchange_delivered:
    states:
      CHANGES: {run: pick_changes, on: {picked: CONFIRM, none: STOP}}
      CONFIRM:
        confirm: >-
          From {order.number}, exchange {changes}, using your {payment}? {quote.in_words}
          Say yes only if these are all the items, as an order gets only one exchange or return.
        on: {yes: WRITE, no: STOP}
      WRITE: {call: exchange_items, on: {ok: DONE, refused: REFUSED}}
      DONE: {say: "The exchange is requested. We'll email you how to send the old items back.", end: done}
      REFUSED: {say: "That didn't go through. {exchange_items.why}", end: refused}
      STOP: {say: *left, end: stopped}

  return:
    description: Return items of a delivered order for a refund
    examples:
      - I want to return an item
      - return items from a delivered order
      - I'd like to send this back for a refund
      - it arrived damaged and I want my money back
      - return everything in my order
    states:
      PICK: {run: pick_order, on: {picked: STATUS, none: NONE}}
      STATUS: {branch: *delivered, on: {true: ITEMS, false: WAITING}}
      WAITING: {branch: "order.status == 'pending'", on: {true: UNSENT, false: EARLY}}
      UNSENT: {say: "{order.number} is still pending, so nothing can be returned. I can cancel the whole order, but not a part of it.", end: refused}
      EARLY: {say: "I can't take a return from {order.number}: its status is {order.status}, and it has to be delivered, with no return or exchange yet.", end: refused}
      ITEMS: {collect: [returned], call: price_return, on: {ok: TELL, unable: STOP}}
      TELL: {say: "The refund comes to {price_return.in_words}.", next: PAYMENT}
      PAYMENT: {collect: [payment], next: ALLOWED, on: {unable: STOP}}
      ALLOWED: {branch: "payment == order.paid_with or payment.kind == 'gift card'", on: {true: CONFIRM, false: OTHER}}
      OTHER: {say: "I can only refund the method that paid for the order, or a gift card of yours.", clear: [payment], next: PAYMENT}
      CONFIRM:
        confirm: "From {order.number}, return {returned}, for {price_return.in_words} to your {payment}?"
        on: {yes: WRITE, no: STOP}
      WRITE: {call: return_items, on: {ok: DONE, refused: REFUSED}}
      DONE: {say: "The return is requested, for a refund of {price_return.in_words}. We'll email you how to send the items back.", end: done}
      REFUSED: {say: "That didn't go through. {return_items.why}", end: refused}
      STOP: {say: *left, end: stopped}
      NONE: {end: stopped}

  change_account_address:
    description: Change the default address of your account
    examples:
      - I want to change my default address
      - update the address on my account
      - I have moved house
      - my profile has my old address
      - make the address of that order my default
    states:
      AUTH: {run: verify, on: {verified: WHERE, failed: STOP}}
      WHERE: {run: pick_address, on: {picked: CONFIRM, none: STOP}}
      CONFIRM: {confirm: "Make {destination} your default address? Existing orders keep theirs.", on: {yes: WRITE, no: STOP}}
      WRITE: {call: change_default_address, on: {ok: DONE, refused: REFUSED}}
      DONE: {say: "Your default address is now {destination}.", end: done}
      REFUSED: {say: "That didn't go through. {change_default_address.why}", end: refused}
      STOP: {say: *left, end: stopped}

  person:
    states:
      TRANSFER: {call: transfer, on: {ok: PASS}}
      PASS: {handoff: The customer needs something that the agent cannot do.}
