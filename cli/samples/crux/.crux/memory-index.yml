# Generated from the memories. Edits here are lost.
# Last rebuilt: 2026-12-20T00:00:00Z

memories:
  - id: "609a430"
    slug: store-sailings-in-utc
    title: "Store sailings in UTC"
    description: "The Skerry Ferries timetable keeps every sailing in UTC, and converts only for display."
    type: "core"
    strength: 16
    references: 15
    tags: [time, database]
    file: memories/core/store-sailings-in-utc.memory.md
  - id: "85e53d0"
    slug: never-resend-a-charge
    title: "Never resend a card charge"
    description: "A charge that timed out may have gone through. Look it up by booking number first."
    type: "redflag"
    strength: 1
    references: 1
    tags: [payments, retries]
    file: memories/redflag/never-resend-a-charge.memory.crux.md
  - id: "0fe6189"
    slug: sell-tickets-offline
    title: "Sell tickets offline by spring"
    description: "The pier kiosk should keep selling while the island's link is down."
    type: "goal"
    strength: 1
    references: 0
    tags: [kiosk, payments]
    file: memories/goal/sell-tickets-offline.memory.md
  - id: "6b82820"
    slug: freeze-the-clock
    title: "Freeze the clock in booking tests"
    description: "Booking tests that read the real clock fail around midnight."
    type: "learning"
    strength: 3
    references: 2
    tags: [testing, time]
    file: memories/learning/freeze-the-clock.memory.md
  - id: "7757bc1"
    slug: read-migrations-first
    title: "Read migrations first"
    description: "Most faults that reached the kiosk came in with a migration."
    type: "learning"
    strength: 1
    references: 0
    tags: [database, review]
    file: memories/agents/reviewer/learning/read-migrations-first.memory.md
  - id: "319c5eb"
    slug: pin-test-dates
    title: "Pin the dates in fare tests"
    description: "Fare tests should name their date, since winter fares differ."
    type: "learning"
    strength: 1
    references: 0
    tags: [testing, time, fares]
    file: memories/learning/pin-test-dates.memory.md
  - id: "5638b87"
    slug: show-the-tide
    title: "Show the tide beside each sailing"
    description: "Low water closes the north slip, and passengers ask why the boat has moved."
    type: "idea"
    strength: 1
    references: 0
    tags: [timetable]
    file: memories/idea/show-the-tide.memory.md
  - id: "81f95e1"
    slug: fax-the-manifest
    title: "Fax the manifest before casting off"
    description: "The coastguard wanted each passenger list by fax, until its portal opened."
    type: "archived"
    strength: 1
    references: 0
    tags: [manifests]
    file: memories/archived/fax-the-manifest.memory.md
