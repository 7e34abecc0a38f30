name: desk

slots:
  name: {type: name, ask: "What is your name?"}
  email: {type: email, ask: "What is your email address?"}
  phone: {type: phone, label: phone number, ask: "What is your phone number?"}
  problem: {type: text, ask: "What is the problem?"}
  company: {type: text, ask: "What is your company called?"}
  member: {type: pattern, pattern: '\d{8}', label: member number, ask: "Your member number?"}
  code: {type: pattern, pattern: '\d{4}', secret: true, label: PIN, ask: "Your PIN?"}
  pet: {type: name, secret: true, label: "pet's name", ask: "What was your first pet called?"}
  animal: {type: choice, options: [dog, cat], ask: "Which animal is it for?"}
  basket: {type: items, options: [{value: A, label: "Product A (notebook)"}, {value: B, label: "Product B (pen)"}], ask: "What would you like?"}

flows:
  ticket:
    description: Report a problem
    examples: ["I want to report a problem", "something is broken", "open a support ticket"]
    states:
      WHO: {collect: [name], next: REACH}
      REACH: {collect: {by_email: [email], by_phone: [phone]}, on: {by_email: WHAT, by_phone: WHAT}}
      WHAT: {collect: [problem], next: CONFIRM}
      CONFIRM: {confirm: "Shall I file it?", on: {yes: FILED, no: DROPPED}}
      FILED: {say: Filed., end: filed}
      DROPPED: {end: dropped}
  open_account:
    description: Open an account
    examples: ["I want to open an account", "help with a new account"]
    states:
      WHO: {collect: [company, name], next: CONFIRM}
      CONFIRM: {confirm: "Open it?", on: {yes: DONE, no: DONE}}
      DONE: {end: done}
  close_account:
    description: Close an account
    examples: ["I want to close an account", "help with an old account"]
    states:
      SIGN_IN: {collect: [member, code], call: check_code, on: {ok: QUESTION, wrong: REFUSED}}
      QUESTION: {collect: [pet], call: check_pet, on: {ok: DONE, wrong: REFUSED}}
      DONE: {say: Closed., end: done}
      REFUSED: {say: That is wrong., end: refused}
  grooming:
    description: Book a grooming
    examples: ["I'd like a grooming appointment"]
    states:
      WHICH: {collect: [animal, name], next: DONE}
      DONE: {end: done}
  shop:
    description: Order stationery
    examples: ["I'd like to order", "order 3 of product A", "I need a notebook"]
    states:
      BASKET: {collect: [basket], next: CONFIRM}
      CONFIRM: {confirm: "Order {basket}?", on: {yes: DONE, no: DONE}}
      DONE: {end: done}
  learn:
    description: Learn about our software
    examples: ["tell me about your software"]
    states:
      CHAT: {say: Ask away., open: Answer questions about the software., on: {"wants a demo": CAPTURE, done: END}}
      CAPTURE: {collect: [name, email, company], next: END}
      END: {say: Thanks for coming., end: done}
