"""The audit: a brief for the user's own agent, and the proposals that it answers with."""
