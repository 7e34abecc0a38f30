force:
  send_money: {outcome: ok, reference: TR-1}
turns:
  - customer: send Bob 20 dollars
    asking: account
  - customer: "12345678"
    asking: pin
  - customer: "4321"
    calls: [check_pin, check_funds]
    says: Send $20.00 to Bob?
  - customer: yes, but make it 30
    calls: [{check_funds: {amount: "30.00"}}]
    says: Send $30.00 to Bob?
  - customer: "yes"
    calls: [{send_money: {payee: Bob, amount: "30.00"}}]
    says: Sent. Your reference is TR-1.
