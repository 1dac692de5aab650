"""The main screen, and what runs behind it. No flow imports this package."""
