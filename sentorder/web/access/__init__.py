"""Who may ask for what. Every request passes `guard.Guard` first."""
