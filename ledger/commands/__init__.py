"""Pure deciders, a module per subject: from state and request to events, or a refusal."""
