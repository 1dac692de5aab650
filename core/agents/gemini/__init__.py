"""The private memory of Gemini CLI."""
