real_writes: true
turns:
  - customer: I want to return the espresso machine
  - customer: maya@example.com
  - customer: "246810"
  - customer: the way I paid
  - customer: "yes"
    status: waiting
    calls: []
  - customer: approved
    calls: []
  - event: approved
    calls: [{start_return: {order: "7120", items: [espresso], refund_to: original}}]
