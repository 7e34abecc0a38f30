name: claims
slots:
  email: {type: email, ask: "What is your email address?"}
  policy: {type: choice, options: "{find_policies.policies}", ask: "Which policy is this for?"}
  incident_date: {type: date, max: today, ask: "When did it happen?"}
  description: {type: text, ask: "Please describe what happened."}
  amount: {type: money, currency: USD, min: 1, ask: "How much are you claiming?"}
  claim: {type: pattern, pattern: 'CLM-\d{4}', ask: "What is the claim number?"}
flows:
  file_claim:
    description: File an insurance claim
    examples: ["I want to file a claim", "my car was damaged and I need to claim"]
    states:
      LOOKUP: {collect: [email], call: find_policies, on: {found: DETAILS, none: NO_POLICY}}
      NO_POLICY:
        say: I found no policy for that address.
        clear: [email]
        limit: {times: 2, then: STOP}
        next: LOOKUP
      DETAILS:
        label: claim details
        collect: [policy, incident_date, description, amount]
        next: CONFIRM
      CONFIRM:
        confirm: "Claim {amount} on {policy} for {incident_date}: {description}?"
        on: {yes: SIZE, no: STOP}
      SIZE: {branch: is_large, on: {yes: APPROVAL, no: FILE}}
      APPROVAL: {wait: 48h, on: {approved: FILE, rejected: STOP, timeout: LATE}}
      LATE: {handoff: Nobody approved it in time.}
      FILE: {call: file_claim, on: {ok: DONE}}
      DONE: {say: "Filed as {file_claim.number}.", end: filed}
      STOP: {say: Nothing was filed., end: stopped}
    rules:
      - {before: FILE, require: [LOOKUP.found, CONFIRM.yes, {any: [SIZE.no, APPROVAL.approved]}]}
  claim_status:
    description: Check the status of a claim
    examples: ["what is the status of my claim?", "has my claim been paid?"]
    states:
      LOOK: {collect: [claim], call: look_up_claim, on: {ok: TELL}}
      TELL: {say: "{claim} is under review.", end: told}
