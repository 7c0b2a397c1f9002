"""One summary: select the sentences that matter, let the model write, check, and repair."""
