slug: nobody
references: 1
strength: 1
