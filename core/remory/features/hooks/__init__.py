"""What hooks give and report during a conversation, and the handoff that is made when it ends."""
