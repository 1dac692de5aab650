"""What we know of human language: words, stems, and claims that conflict."""
