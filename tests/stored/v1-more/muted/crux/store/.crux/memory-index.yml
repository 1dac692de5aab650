memories:
  - slug: gone
    file: memories/idea/gone.memory.md
