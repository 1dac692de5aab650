# How often this memory is used.
slug: store-sailings-in-utc
references: 15
last_referenced: 2026-12-02
strength: 16
recent_references:
  - spec: "20260514-bookings"
    count: 11
    last: 2026-07-30
  - spec: "20261006-winter-fares"
    count: 4
    last: 2026-12-02
