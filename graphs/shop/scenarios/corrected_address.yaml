real_writes: true
turns:
  - customer: change my delivery address
  - customer: maya@example.com
  - customer: "246810"
  - customer: my latest order
  - customer: 8 Elm Rd, Leeds LS1 4AP
    says: we only deliver within the United States
  - customer: 40 Pine Street, Suite 4, Seattle WA 98101
  - customer: suite 5, not 4
    says: Send order 7306 (desk lamp) to 40 Pine Street, Suite 5, Seattle, WA 98101?
  - customer: "yes"
    calls: [redirect_order]
