real_writes: true
turns:
  - customer: cancel both orders
  - customer: maya@example.com
  - customer: "246810"
    says: Cancel order 7306 (desk lamp) and refund $62.00 to your Visa ending 4242?
  - customer: "yes"
    calls: [{cancel_order: {open_order: "7306"}}]
    says: Cancel order 7291 (wool blanket)
  - customer: "yes"
    calls: [{cancel_order: {open_order: "7291"}}]
  - customer: undo that
  - customer: "yes"
    calls: [{reinstate_order: {open_order: "7291"}}, {reinstate_order: {open_order: "7306"}}]
