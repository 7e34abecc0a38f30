name: onboarding
knowledge: ../../knowledge/onboarding
disclosure: You are talking to the AI assistant of Marubridge Market. Ask for a person at any time.
test_data: >-
  Say "register my company". Sign in as mina@example.com with the access code 246810. Her company is
  Hanbit Trading, number 123-45-67891, represented by Mina Park. The registry does not list
  joon@example.com (135790) for it. The final approval is the outside event `approved` or `rejected`.

slots:
  email: {type: email, personal: true, ask: "What email address do you sign in with?"}
  access_code:
    type: pattern
    pattern: '\d{6}'
    secret: true
    ask: And your six-digit access code?
    why: The code shows that the account is yours. I check it once and do not store it.
  company_name:
    type: text
    ask: What is the company's name?
    why: The name has to match the business registry.
  registration_number:
    type: pattern
    pattern: '\d{3}-\d{2}-\d{5}'
    validate: has_check_digit
    label: business registration number
    cues: [BRN]
    ask: What is its business registration number?
    rephrase: Please give the ten digits at the top of the business registration certificate.
    why: I use the number to find the company in the business registry.
  representative:
    type: name
    personal: true
    cues: [CEO, director, owner, represented]
    ask: Who is the company's legal representative?
    why: The representative has to match the business registry.
  application: {type: text}

flows:
  # Only failure is kept. A kept success could not be run again when another person has to sign in.
  sign_in:
    description: Sign in
    keep: [failed]
    knowledge: [signing-in.md]
    states:
      IDENTIFY: {collect: [email, access_code], next: CHECK}
      CHECK: {call: check_access_code, on: {ok: VERIFIED, wrong: RETRY}}
      RETRY:
        limit: {times: 2, then: LOCKED}
        say: That code does not match {email}.
        clear: [access_code]
        next: IDENTIFY
      VERIFIED: {end: verified, expires: 15m}
      LOCKED: {end: failed}
    rules:
      - {before: VERIFIED, require: [CHECK.ok]}

  onboarding:
    description: Register your company as a seller
    examples:
      - register my company
      - I'd like to open a business account
      - we want to start selling on your marketplace
      - can I sign up as a seller?
      - start the onboarding
      - I need to apply for a seller account for our firm
      - get my business set up
    states:
      AUTH: {run: sign_in, on: {verified: COMPANY, failed: LOCKED}}
      COMPANY:
        collect: [company_name, registration_number, representative]
        knowledge: [registering.md]
        next: REGISTRY
      REGISTRY:
        call: check_registry
        on:
          listed: CONSENT
          unknown_number: WRONG_NUMBER
          other_name: WRONG_NAME
          other_representative: WRONG_REPRESENTATIVE
          not_listed: WRONG_PERSON
      WRONG_NUMBER:
        limit: {times: 2, then: PERSON}
        say: The registry has no company with the number {registration_number}.
        clear: [registration_number]
        next: COMPANY
      WRONG_NAME:
        limit: {times: 2, then: PERSON}
        say: The registry has {registration_number} under a name other than {company_name}.
        clear: [company_name]
        next: COMPANY
      WRONG_REPRESENTATIVE:
        limit: {times: 2, then: PERSON}
        say: The registry does not name {representative} as the representative of {company_name}.
        clear: [representative]
        next: COMPANY
      WRONG_PERSON:
        limit: {times: 2, then: PERSON}
        say: >-
          The registry does not list {email} as someone who may act for {company_name}.
          Please sign in with an account that it lists. I've kept the company's details.
        clear: [email]
        next: AUTH
      CONSENT:
        say: "I found {company_name}, number {registration_number}, represented by {representative}."
        confirm: >-
          Do you declare that you are authorised to act for this company, accept the Seller Terms, and
          consent to Marubridge Market collecting and using these details to review the application?
        knowledge: [terms.md]
        on: {yes: SUBMIT, no: STOP}
      SUBMIT: {call: submit_application, on: {submitted: APPROVAL, duplicate: DUPLICATE}}
      APPROVAL:
        say: "I've submitted application {submit_application.application}. A reviewer will decide within three days."
        set: {application: "{submit_application.application}"}
        wait: 3d
        knowledge: [review.md]
        on: {approved: ACTIVATE, rejected: REJECT, timeout: EXPIRE}
      ACTIVATE: {call: activate_seller, on: {ok: APPROVED, withdrawn: WITHDRAWN}}
      REJECT: {call: reject_application, on: {ok: REJECTED}}
      EXPIRE: {call: expire_application, on: {ok: EXPIRED}}
      APPROVED: {say: "Application {application} is approved. {company_name} can start selling.", end: approved}
      REJECTED: {say: "I'm sorry, application {application} was rejected. The reviewer will email you the reason.", end: rejected}
      EXPIRED: {say: "Application {application} expired without a decision. You are welcome to apply again.", end: expired}
      WITHDRAWN: {say: "Application {application} was withdrawn before the decision came.", end: withdrawn}
      DUPLICATE: {say: "{company_name} has already applied, so I submitted nothing new.", end: duplicate}
      STOP: {say: "Without your consent I can't apply, so nothing was submitted.", end: stopped}
      LOCKED: {say: "I can't sign you in, so I can't register a company in this conversation.", end: locked}
      PERSON:
        say: I can't match these details to the registry, so I'm passing you to the seller team.
        handoff: The applicant's details do not match the business registry.
    rules:
      - {before: REGISTRY, require: [AUTH.verified]}
      - {before: SUBMIT, require: [AUTH.verified, REGISTRY.listed, CONSENT.yes]}
      - {before: ACTIVATE, require: [SUBMIT.submitted, APPROVAL.approved]}
      - {before: REJECT, require: [SUBMIT.submitted, APPROVAL.rejected]}
      - {before: EXPIRE, require: [SUBMIT.submitted, APPROVAL.timeout]}
