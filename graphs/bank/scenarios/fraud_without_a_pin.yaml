real_writes: true
turns:
  - customer: someone has been taking money out of my account
  - customer: "12345678"
  - customer: I can't remember my PIN
    says: Let's use your security questions instead.
  - customer: Ann Lee
  - customer: 12 April 1988
  - customer: Cooper
    calls: [check_answers]
  - customer: There are three transfers of $10 that I never made.
    calls: [{file_report: {reporter: "12345678"}}]
  - customer: send Bob 20 dollars
    state: verify.IDENTIFY
