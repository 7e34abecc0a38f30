real_writes: true
turns:
  - customer: I want to exchange something
  - customer: maya@example.com
  - customer: "246810"
  - customer: the order with the keyboard
    asking: item
  - customer: the shirt
  - customer: the blue one, size M
  - customer: "yes"
  - customer: the mug for a red one
  - customer: "no"
    says: the linen shirt for blue in size M and the mug for red
  - customer: remove the mug
  - customer: "yes"
    calls: [{start_exchange: {order: "7188", swaps: [{item: shirt-white-s, version: shirt-blue-m}]}}]
