"""Who may use the web app, and the tokens of their programs."""
