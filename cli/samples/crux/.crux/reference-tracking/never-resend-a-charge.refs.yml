# How often this memory is used.
slug: never-resend-a-charge
references: 1
last_referenced: 2026-12-10
strength: 1
recent_references:
  - spec: "20261006-winter-fares"
    count: 1
    last: 2026-12-10
