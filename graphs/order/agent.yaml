name: order
knowledge: ../../knowledge/order
disclosure: You are talking to the AI assistant of Fernhill Supply. Ask for a person at any time.
test_data: >-
  Try "3 of product A and 1 of product B", or "9 of product B" for a shortage. Pay with the test card
  4242 4242 4242 4242, 12/34, 123. The card 4000 0000 0000 0002 is declined.

slots:
  items:
    type: items
    min: 1
    label: order
    options:
      - {value: product A, aliases: [notebook, dotted notebook]}
      - {value: product B, aliases: [fountain pen, pen]}
      - {value: product C, aliases: [desk lamp, lamp]}
    ask: >-
      What would you like, and how many? We have product A (dotted notebook), product B (fountain pen)
      and product C (desk lamp).
  card:
    type: card
    ask: Please give your card's number, expiry date and security code.
    why: The card pays for this order. I do not store it.

flows:
  order:
    description: Place an order
    examples:
      - 3 of product A and 1 of product B
      - I'd like to place an order
      - can I buy a desk lamp?
      - I need two notebooks and a fountain pen
      - order 5 of product C please
      - I want to buy something
      - I'll take one product B
    states:
      BASKET: {collect: [items], knowledge: [products.md], next: STOCK_CHECK}
      STOCK_CHECK: {call: check_stock, on: {in_stock: CONFIRM, short: SHORT, sold_out: SOLD_OUT}}
      SHORT:
        confirm: >-
          The stock check blocked this order before payment: {check_stock.shortage}.
          Would you like {check_stock.available:items} instead?
        knowledge: [products.md]
        on: {yes: REDUCE, no: EMPTY}
      REDUCE: {set: {items: "{check_stock.available}"}, next: STOCK_CHECK}
      SOLD_OUT:
        say: "The stock check blocked this order before payment: {check_stock.shortage}."
        next: EMPTY
      EMPTY: {clear: [items], next: BASKET}
      CONFIRM:
        confirm: "I have {items} in stock, for ${check_stock.total} in all. Shall I place the order?"
        on: {yes: PAYMENT, no: STOP}
      PAYMENT:
        collect: [card]
        call: pay
        knowledge: [payment.md]
        on: {paid: DONE, declined: DECLINED, short: OVERTAKEN, cancel: STOP, unable: STOP}
      # An attempt to pay spends the yes, so both ways back lead through the check and the question.
      DECLINED:
        limit: {times: 2, then: REFUSED}
        say: That card was declined, and nothing was charged. You can try another.
        next: STOCK_CHECK
      OVERTAKEN: {say: "The stock changed while you were paying, so nothing was charged.", next: STOCK_CHECK}
      DONE:
        say: "I've charged ${pay.total}. Your order {pay.reference} will be ready to collect in two hours."
        end: ordered
      REFUSED: {say: "That is the third declined card, so I've stopped the order. Nothing was charged.", end: refused}
      STOP: {say: "Nothing was ordered, and nothing was charged.", end: stopped}
    rules:
      - {before: PAYMENT, require: [STOCK_CHECK.in_stock, CONFIRM.yes]}
      - {before: DONE, require: [PAYMENT.paid]}
