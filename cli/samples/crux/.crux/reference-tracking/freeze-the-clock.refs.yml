# How often this memory is used.
slug: freeze-the-clock
references: 2
last_referenced: 2026-11-20
strength: 3
recent_references:
  - spec: "20261006-winter-fares"
    count: 2
    last: 2026-11-20
