"""A file's bytes as frontmatter, sections, facts, links and tables. Pure: no I/O."""
