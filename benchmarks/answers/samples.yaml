# Model-written questions to the manuals in knowledge/. An answer must hold the given words.
# With none, the manuals are silent, mostly on something close to what they do say.
reservation:
  Can I bring my dog?: Dogs are welcome
  are cats allowed inside: Pets other
  Is the restaurant wheelchair accessible?: step-free
  where do I park: Mill Street garage
  is parking free?: Mill Street garage
  do you have valet: no valet
  what are your opening hours?: noon until
  when do you close: "11:30"
  are you open on Sundays?: Sundays
  what time does the kitchen close?: "10:30"
  when is lunch served: 3 PM
  what's your address: 48 Orchard
  what is your phone number: 555-0142
  is there a dress code: smart casual
  can I wear jeans?: Jeans
  can we sit outside?: terrace
  do you have a high chair for my baby: high chairs
  how much is the kids menu: $12
  how much is the tasting menu?: $74
  what kind of food do you serve?: northern European
  my wife is vegan, will she find something to eat?: vegan
  I'm allergic to peanuts, is that a problem?: nuts
  is the meat halal?: halal
  can I bring my own bottle: corkage
  do you deliver?: do not deliver
  how much is the deposit?: $10
  why do you need a deposit?: deposit
  what happens if I cancel?: 24 hours
  what if we don't turn up: whole deposit
  how long until I get my refund?: 3 to 5
  do you take Mastercard?: Mastercard
  can we split the bill?: split the bill
  is the tip included?: service charge
  what if we are running late?: 20 minutes
  how long can we keep the table?: 90 minutes
  how far in advance can I book?: a year
  do you take walk-ins?: Walk-ins
  can you do a party of 25?: larger party
  can I bring a birthday cake?: own cake
  is it safe to give you my card?: payment processor
  can I smoke on the terrace?: Smoking
  do you have wifi?:
  is there live music?:
  do you serve breakfast?:
  do you do a Sunday brunch?:
  is there a happy hour?:
  can I charge my electric car in the garage?:
  do you have a cloakroom?:
  is there a play area for children?:
  do you have a student discount?:
  is the dining room air conditioned?:
  who is the head chef?:
  how many calories are in the desserts?:
  do you have a loyalty programme?:
  is the fish sustainably sourced?:
  do you show football on TV?:
  do you offer cooking classes?:
  how much is a glass of champagne?:
  is there a hotel near the restaurant?:
  do you cater weddings off site?:
bank:
  what's the interest rate on savings?: 3.1%
  what is the overdraft fee?: $35
  is there a monthly fee: $12
  how do I avoid the maintenance fee?: waived
  how much can I take out of an ATM?: $800
  what does a wire cost?: $40
  how long does a transfer take?: arrives
  is there a limit on transfers?: $5,000
  are there fees for using my card in Spain?: 3%
  how much is a cashier's check: $10
  what does a replacement card cost?: $15
  when are branches open?: 9 AM
  are you open on Saturday?: Saturdays
  what do I need to open an account?: photo identification
  how old do I have to be to open an account: "18"
  how long does a check take to clear?: 2 business days
  is my money insured?: $250,000
  where do I find my account number?: eight digits
  I forgot my PIN, what do I do?: reset
  what should I do if my card is stolen?: freeze
  how do I add a payee?: Payees
  can I send money abroad?: international wire
  how do I close my account?: close your account
  will I get my money back after fraud?: credit the disputed
  what is the mortgage rate?:
  what's the interest rate on a car loan?:
  what is the interest rate on your credit card?:
  what is the exchange rate for euros?:
  what's your SWIFT code?:
  do you have safe deposit boxes?:
  do you offer business accounts?:
  how do I order a checkbook?:
  do you support Apple Pay?:
  what is the fee for a money order?:
  how do I change my address?:
  do you have a pension plan?:
  does the card earn cashback?:
  is there a branch in Chicago?:
  how do I set up a direct debit?:
  what is the late payment fee?:
shop:
  what's your return policy?: 30 days
  how long do I have to send something back?: 30 days
  do I have to pay for return shipping?: Return shipping is free
  do I need the original box?: original box
  do you ship to Canada?: Canada
  how long does shipping take?: business days
  how much is express delivery?: $12
  my parcel came damaged, what now?: replace it
  can I pay with PayPal?: PayPal
  do you gift wrap?: $4
  when will I get my refund?: 3 to 5
  does store credit expire?: never expires
  is there a warranty on the kettle?: two-year
  can I swap it for a different size?: exchange
  I forgot my passcode: Reset passcode
  can I add something to my order?: cannot be added
  do you price match?:
  do you have a physical store?:
  which courier do you use?:
  is there a discount for first orders?:
  do I have to sign for the delivery?:
  can I pay in instalments?:
  is your packaging recyclable?:
  do you have a size guide?:
  how do I unsubscribe from the newsletter?:
  can I get a VAT invoice?:
order:
  how much is the fountain pen?: $35
  what colours does the lamp come in?: black or white
  how many pages does the notebook have?: "192"
  is the pen ok for lefties?: left-handed
  when can I pick up my order?: two hours
  can someone else collect it for me?: anyone who has
  do prices include tax?: sales tax
  can I pay cash?: do not take cash
  any discount codes?: no discount codes
  can I get an invoice?: invoice
  do you sell pencils?:
  can the pen be engraved?:
  how much does the lamp weigh?:
  is there parking at the shop?:
  do you sell printer paper?:
  how much is a stapler?:
lead:
  how much does it cost?: $3
  is there a free trial?: 21 days
  do nonprofits get a discount?: Charities
  does it work on Android?: Android
  does it integrate with Slack?: Slack
  is it available in Spanish?: Spanish
  can I cancel any time?: any time
  how long does setup take?: afternoon
  do you have an API?: API
  does it track my employees' location?: does not track
  does it handle tips?:
  how many customers do you have?:
  is there a referral programme?:
  does it do background checks?:
  what is your uptime guarantee?:
  can it print name badges?:
