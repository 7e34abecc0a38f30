turns:
  - customer: why was I charged a 35 dollar overdraft fee?
    state: verify.IDENTIFY
  - customer: "12345678"
  - customer: four three two one
    state: charges.EXPLAIN
    sources: [fees.md]
    says: overdraft fee of $35
