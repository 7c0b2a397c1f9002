"""Changes to one sentence that keep it true: omissions, the model's checked edits, reported speech."""
