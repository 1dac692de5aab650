index_split_at: 10
entry_max_lines: 20
stale_after_dayz: 3
