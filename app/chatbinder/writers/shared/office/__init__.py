"""What the Word and OpenDocument writers have in common."""
