real_writes: true
turns:
  - customer: exchange the keyboard
  - customer: maya@example.com
  - customer: "246810"
    asking: version
  - customer: just return it instead
    asking: refund_to
  - customer: can you put it on my mastercard?
    sources: [returns.md]
    asking: refund_to
  - customer: store credit
    says: $89.00
  - customer: "yes"
    calls: [{start_return: {order: "7188", items: [keyboard-black], refund_to: credit}}]
