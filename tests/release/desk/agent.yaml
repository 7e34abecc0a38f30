# The archives beside this folder were stored with this agent, so it must never be edited.
format: 1
name: desk
knowledge: manuals
memory: true

slots:
  account: {type: pattern, pattern: '\d{8}', personal: true, ask: "Your account?"}
  pin: {type: pattern, pattern: '\d{4}', secret: true, ask: "Your PIN?"}
  amount: {type: money, currency: USD, ask: "How much?"}

flows:
  verify:
    keep: [verified]
    states:
      CHECK: {collect: [account, pin], call: check_pin, on: {ok: VERIFIED}}
      VERIFIED: {end: verified}
  pay:
    examples: [pay a bill]
    states:
      AUTH: {run: verify, on: {verified: AMOUNT}}
      AMOUNT: {collect: [amount], next: CONFIRM}
      CONFIRM: {confirm: "Pay {amount}?", on: {yes: CHARGE, no: STOP}}
      CHARGE: {call: charge, on: {ok: CLEARING}}
      CLEARING: {say: "Paid as {charge.reference}.", wait: 1d, on: {cleared: DONE, timeout: REMIND}}
      REMIND: {call: remind, on: {ok: DONE}}
      DONE: {say: "{amount} has cleared.", end: paid}
      STOP: {end: stopped}
    rules:
      - {before: CHARGE, require: [AUTH.verified, CONFIRM.yes]}
