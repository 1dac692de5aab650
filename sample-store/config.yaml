# Memory for a small map-making studio. Everyone in it is invented.
owner: Wren Halloway
created: 2023-02-01

# All nine settings are at their defaults.
index_split_at: 100
entry_max_lines: 200
delete_policy: confirm
recall_citations: true
sync_from_builtin: false
excluded_topics: []
inbox_enabled: true
maintenance_cadence: weekly
search_backend: grep
