"""The browser, and the dialogs that flows ask through."""
