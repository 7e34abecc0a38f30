name: bank
knowledge: ../../knowledge/bank
disclosure: You are talking to an AI assistant. Ask for a person at any time.
test_data: >-
  The test account is 12345678, with the PIN 4321. It belongs to Ann Lee, born on 12 April 1988,
  whose mother's maiden name is Cooper and whose first pet was Nemo.

slots:
  account: {type: pattern, pattern: '\d{8}', personal: true, label: account number, ask: "What is your account number?"}
  pin:
    type: pattern
    pattern: '\d{4}'
    secret: true
    label: PIN
    ask: And your PIN?
    why: The PIN shows that the account is yours. I check it once and do not store it.
  payee: {type: choice, options: [Alice, Bob], cues: [recipient], ask: "Who should get it?"}
  amount: {type: money, currency: USD, min: 1, ask: "How much?", description: amount to send}
  full_name: {type: name, personal: true, ask: "What is your full name?"}
  birth_date: {type: date, max: today, personal: true, label: date of birth, cues: [born, birthday], ask: "What is your date of birth?"}
  maiden_name: {type: name, secret: true, label: "mother's maiden name", ask: "What is your mother's maiden name?"}
  pet_name: {type: name, secret: true, label: "pet's name", ask: "What was your first pet called?"}
  reporter: {type: text, personal: true}
  report: {type: text, label: description, ask: "Please describe what happened."}

flows:
  verify:
    description: Verify your identity
    keep: [verified, failed]
    knowledge: [security.md]
    states:
      IDENTIFY: {collect: [account, pin], next: CHECK}
      CHECK: {call: check_pin, on: {ok: VERIFIED, wrong: RETRY}}
      RETRY: {say: That does not match., clear: [pin], next: IDENTIFY, limit: {times: 2, then: LOCKED}}
      VERIFIED: {end: verified, expires: 15m}
      LOCKED: {say: I can't verify you., end: failed}
    rules:
      - {before: VERIFIED, require: [CHECK.ok], source: "security.md#How we verify you"}

  # Good enough to report fraud, and for nothing else.
  questions:
    description: Verify your identity with security questions
    keep: [answered, failed]
    knowledge: [security.md]
    states:
      ASK:
        collect:
          maiden_name: [full_name, birth_date, maiden_name]
          pet_name: [full_name, birth_date, pet_name]
        on: {maiden_name: CHECK, pet_name: CHECK, unable: FAILED}
      CHECK: {call: check_answers, on: {ok: ANSWERED, wrong: RETRY}}
      RETRY: {say: That does not match., next: ASK, limit: {times: 1, then: FAILED}}
      ANSWERED: {set: {reporter: "{check_answers.account}"}, end: answered, expires: 15m}
      FAILED: {end: failed}
    rules:
      - {before: ANSWERED, require: [CHECK.ok], source: "security.md#A forgotten PIN"}

  balance:
    description: Check your balance
    examples: ["what's my balance?", "how much money do I have?", "check my account balance", "how much is in my account"]
    states:
      AUTH: {run: verify, on: {verified: LOOK_UP, failed: STOP}}
      LOOK_UP: {call: get_balance, on: {ok: TELL}}
      TELL: {say: "Your balance is {get_balance.balance:amount}.", end: told}
      STOP: {say: I can't show the balance without verifying you., end: stopped}

  transfer:
    description: Send money to a saved payee
    examples: ["send Bob 20 dollars", "I want to make a transfer", "pay Alice $50", "can I transfer some money?", "move money to my friend"]
    states:
      AUTH: {run: verify, on: {verified: DETAILS, failed: STOP}}
      DETAILS: {collect: [payee, amount], knowledge: [transfers.md], next: FUNDS}
      FUNDS: {call: check_funds, on: {enough: CONFIRM, short: SHORT}}
      SHORT: {say: "You have only {check_funds.balance:amount}.", clear: [amount], next: DETAILS}
      CONFIRM: {confirm: "Send {amount} to {payee}?", knowledge: [transfers.md], on: {yes: SEND, no: STOP}}
      SEND: {call: send_money, on: {ok: DONE, short: STOP}}
      DONE: {say: "Sent. Your reference is {send_money.reference}.", end: sent}
      STOP: {say: Nothing was sent., end: stopped}
    rules:
      - before: SEND
        require: [AUTH.verified, FUNDS.enough, CONFIRM.yes]
        source: "transfers.md#Sending money to a saved payee"

  charges:
    description: Explain a charge on your account
    examples:
      - why was I charged 35 dollars?
      - what is this fee on my statement?
      - I have a question about a charge on my account
      - show my recent transactions
    knowledge: [fees.md]
    states:
      AUTH: {run: verify, on: {verified: LOOK_UP, failed: STOP}}
      LOOK_UP: {call: recent_transactions, on: {ok: EXPLAIN}}
      EXPLAIN:
        say: "Your latest transactions are {recent_transactions.transactions}."
        open: Explain the charges on the customer's account.
        tools: [get_balance]
        on:
          satisfied: {when: the customer has no more questions, next: DONE}
      DONE: {say: Glad I could help., end: explained}
      STOP: {say: I can't discuss the account without verifying you., end: stopped}

  fraud:
    description: Report fraud
    examples:
      - I want to report fraud
      - someone stole money from my account
      - there is suspicious activity on my account
      - my card was stolen
      - there are transfers that I did not make
      - I think my account was hacked
      - I didn't make that purchase
      - I lost my debit card
      - somebody withdrew cash with my card
      - money is missing from my account
    knowledge: [security.md]
    states:
      AUTH: {run: verify, on: {verified: KNOWN, failed: QUESTIONS, unable: QUESTIONS}}
      KNOWN: {set: {reporter: "{account}"}, next: DESCRIBE}
      QUESTIONS:
        say: Let's use your security questions instead.
        run: questions
        on: {answered: DESCRIBE, failed: PERSON}
      DESCRIBE: {collect: [report], next: FILE}
      FILE: {call: file_report, on: {ok: FILED}}
      FILED:
        say: "Your report is filed as {file_report.case}. The fraud team will call you within one business day."
        end: filed
      PERSON:
        say: I couldn't verify you, so I'm passing you to the fraud team.
        handoff: The customer wants to report fraud and could not be verified.

rules:
  - {before: get_balance, require: [verify.verified], source: "security.md#How we verify you"}
  - {before: recent_transactions, require: [verify.verified], source: "security.md#How we verify you"}
  - {before: check_funds, require: [verify.verified], source: "security.md#How we verify you"}
  - {before: send_money, require: [verify.verified], source: "security.md#How we verify you"}
  - {before: file_report, require: [{any: [verify.verified, questions.answered]}], source: "security.md#A forgotten PIN"}
